#pragma once

#include <cstdint>

#include "morphkit/take.hpp"

namespace morphkit {

/// Adds blinks, small shifts of gaze, and a lift of the brows and a nod where the mouth opens most. A part of
/// the face that the take has curves for is left alone. The same seed gives the same motion.
void add_idle_motion(Take& take, std::uint32_t seed);

} // namespace morphkit
