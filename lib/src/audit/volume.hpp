#pragma once

#include <string>
#include <vector>

#include "morphkit/asset.hpp"

namespace morphkit {

/// What linear skinning costs the skin around one joint, at the key where the clips turn it furthest.
struct VolumeLoss {
    std::string joint;
    std::string clip;
    double seconds = 0;
    double degrees = 0;      ///< From the bind pose.
    double mean_share = 0;   ///< Of the volume, over the area that the joint shares with those above it.
    double worst_share = 0;  ///< At one vertex.
    double shortfall_mm = 0; ///< The furthest that a vertex is from where dual quaternions would put it.
};

/// The joints that lose a hundredth or more somewhere, worst first.
std::vector<VolumeLoss> volume_losses(const Asset& asset);

} // namespace morphkit
