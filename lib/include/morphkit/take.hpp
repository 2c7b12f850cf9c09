#pragma once

#include <string>
#include <vector>

#include "morphkit/asset.hpp"

namespace morphkit {

struct Curve {
    std::string name;
    std::vector<float> values; ///< One for each of the take's times.

    friend bool operator==(const Curve&, const Curve&) = default;
};

/// A performance: named curves that belong to no rig.
struct Take {
    std::string name;
    std::vector<double> times; ///< Seconds, strictly ascending.
    std::vector<Curve> curves;
    /// For a body clip: the nodes of the file that it came from, at rest, and how it moves them.
    std::vector<Node> skeleton;
    std::vector<Channel> motion;
};

} // namespace morphkit
