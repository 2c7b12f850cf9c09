#pragma once

#include "model/names/spelling.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/take.hpp"

namespace morphkit {

struct SampledClip {
    std::string name;
    double frames_a_second = 0;  ///< As its keys suggest.
    std::vector<float> frames;   ///< The times that the player steps through.
    std::vector<float> times;    ///< One at least. Every key is among them, unless the clips are very long.
    std::vector<float> weights;  ///< For each time, one for each shape.
    std::vector<float> matrices; ///< For each time and driver, the columns of its motion from rest.
};

/// Clips in a form that needs no scene graph to play. A driver is a node that some clip moves.
struct SampledClips {
    std::vector<std::uint16_t> drivers; ///< Four for each vertex. Empty if no node moves.
    std::vector<float> shares;
    std::vector<SampledClip> clips;
};

/// Exact for a rig that rests in its bind pose and has at most four drivers a vertex.
SampledClips sample_clips(const Asset& asset, const FlatRig& rig);

/// `meanings` are those of the rig's shapes.
SampledClip sample_take(const Take& take, std::span<const NameMatch> meanings);

} // namespace morphkit
