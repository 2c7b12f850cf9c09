#pragma once

#include <optional>

#include "morphkit/asset.hpp"

namespace morphkit {

/// The world-space distance in metres between the places where the two blinks act. A quick measure of
/// a face's size that needs no anatomy. Absent unless both blinks move something.
std::optional<double> blink_distance(const Asset& asset);

} // namespace morphkit
