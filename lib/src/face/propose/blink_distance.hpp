#pragma once

#include <optional>

#include "morphkit/asset.hpp"
#include "morphkit/hints.hpp"

namespace morphkit {

/// The world-space distance in metres between the places where the two blinks act. A quick measure of
/// a face's size that needs no anatomy. Eyes that the hints place come first. Absent unless both blinks
/// move something.
std::optional<double> blink_distance(const Asset& asset, const FaceHints& hints = {});

} // namespace morphkit
