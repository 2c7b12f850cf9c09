#pragma once

#include <array>
#include <map>
#include <string>

#include "morphkit/math.hpp"

namespace morphkit {

/// World-space places by name.
using Landmarks = std::map<std::string, Vec3>;

/// For the left lids, the right lids and the lips: the corner at -X, the corner at +X, and the middles of the
/// upper and lower edges.
inline constexpr std::array<std::array<const char*, 4>, 3> outline_names{{
    {"leftEyeInner", "leftEyeOuter", "leftEyeUpper", "leftEyeLower"},
    {"rightEyeOuter", "rightEyeInner", "rightEyeUpper", "rightEyeLower"},
    {"mouthRight", "mouthLeft", "upperLip", "lowerLip"},
}};

} // namespace morphkit
