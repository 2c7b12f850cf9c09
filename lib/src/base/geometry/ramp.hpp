#pragma once

#include <algorithm>

namespace morphkit {

/// Smoothstep: from 0 at `from` to 1 at `to`, which may be the lesser.
inline float ramp(float value, float from, float to) {
    const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

} // namespace morphkit
