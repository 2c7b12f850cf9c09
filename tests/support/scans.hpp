#pragma once

#include "generator/scan.hpp"

namespace morphkit::test {

using sample::scanned;

/// The head at rest in the pose of these shapes.
Asset frozen(Asset head, const std::vector<std::pair<std::string, float>>& weights);

} // namespace morphkit::test
