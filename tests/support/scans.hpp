#pragma once

#include "morphkit/asset.hpp"

namespace morphkit::test {

/// What a scanner makes of a head: one closed surface of `columns` around, with its looks baked into a
/// texture. It keeps the head's skeleton, and follows the head's joint.
Asset scanned(const Asset& head, std::uint32_t columns);

/// The head at rest in the pose of these shapes.
Asset frozen(Asset head, const std::vector<std::pair<std::string, float>>& weights);

} // namespace morphkit::test
