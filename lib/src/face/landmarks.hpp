#pragma once

#include <array>

#include "base/core/files.hpp"
#include "morphkit/landmarks.hpp"

namespace morphkit {

/// For the left lids, the right lids and the lips: the corner at -X, the corner at +X, and the middles of the
/// upper and lower edges.
inline constexpr std::array<std::array<const char*, 4>, 3> outline_names{{
    {"leftEyeInner", "leftEyeOuter", "leftEyeUpper", "leftEyeLower"},
    {"rightEyeOuter", "rightEyeInner", "rightEyeUpper", "rightEyeLower"},
    {"mouthRight", "mouthLeft", "upperLip", "lowerLip"},
}};

/// Those of the outlines, then noseTip and chin.
std::vector<std::string> landmark_names();

/// Throws `Error` for an unknown name or a place that is not finite.
void check_landmarks(const Landmarks& landmarks);

} // namespace morphkit
