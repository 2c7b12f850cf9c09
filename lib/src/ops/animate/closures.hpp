#pragma once

#include "face/face.hpp"
#include "morphkit/animate.hpp"

// Repairs of a take for one rig. Each counts its work in the report, and notes what it could not do.
namespace morphkit {

/// Makes the lips meet at each near-closure, and parts them where they pass through each other.
void close_lips(const Face& face, Take& take, AnimatedClip& report);

/// How far the lips should be shut in each frame: the curve of PP, if the take's mouth is visemes alone.
std::vector<float> spoken_closures(const Take& take);

/// Makes the lips meet wherever `closures` is whole, and nowhere else.
void close_spoken_lips(const Face& face, const std::vector<float>& closures, Take& take,
                       AnimatedClip& report);

/// Makes whole the blinks that fall short.
void close_lids(const Face& face, Take& take, AnimatedClip& report);

} // namespace morphkit
