#pragma once

#include <string>
#include <vector>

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
};

} // namespace morphkit
