#pragma once

#include "rig/flat_rig.hpp"

namespace morphkit {

struct SampledClip {
    std::size_t frames = 0;
    std::vector<float> weights;  ///< For each frame, one for each shape.
    std::vector<float> matrices; ///< For each frame and driver, the columns of its motion from rest.
};

/// Clips in a form that needs no scene graph to play. A driver is a node that some clip moves.
struct SampledClips {
    std::vector<std::uint16_t> drivers; ///< Four for each vertex. Empty if no node moves.
    std::vector<float> shares;
    std::vector<SampledClip> clips;
};

/// Exact for a rig that rests in its bind pose and has at most four drivers a vertex.
SampledClips sample_clips(const Asset& asset, const FlatRig& rig);

} // namespace morphkit
