#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "base/core/files.hpp"
#include "face/landmark_names.hpp"
#include "morphkit/landmarks.hpp"

namespace morphkit {

/// Those of the outlines, then noseTip and chin.
std::vector<std::string> landmark_names();

/// Throws `Error` for an unknown name or a place that is not finite.
void check_landmarks(const Landmarks& landmarks);

} // namespace morphkit
