#pragma once

#include <string>
#include <vector>

#include "morphkit/audit.hpp"

namespace morphkit {

/// The joints that lose a hundredth or more somewhere, worst first.
std::vector<VolumeLoss> volume_losses(const Asset& asset);

} // namespace morphkit
