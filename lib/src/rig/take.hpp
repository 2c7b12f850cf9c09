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

/// A curve's value between its keys. Outside them it holds the nearest.
float value_at(const Take& take, const Curve& curve, double seconds);

/// The curve of that name, letter case aside, or null.
const Curve* find_curve(const Take& take, std::string_view name);

/// The same, but one that is absent is added at zero.
Curve& curve_named(Take& take, std::string_view name);

/// The take at other times.
Take resampled(const Take& take, std::vector<double> times);

} // namespace morphkit
