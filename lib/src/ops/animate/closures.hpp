#pragma once

#include "face/face.hpp"
#include "morphkit/animate.hpp"

// Repairs of a take for one rig. Each counts its work in the report, and notes what it could not do.
namespace morphkit {

/// Makes the lips meet at each near-closure, and parts them where they pass through each other.
void close_lips(const Face& face, Take& take, AnimatedClip& report);

/// Makes whole the blinks that fall short.
void close_lids(const Face& face, Take& take, AnimatedClip& report);

} // namespace morphkit
