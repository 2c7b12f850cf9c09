#pragma once

#include "morphkit/take.hpp"
#include <string>
#include <vector>

namespace morphkit {

/// A curve's value between its keys. Outside them it holds the nearest.
float value_at(const Take& take, const Curve& curve, double seconds);

/// The curve of that name, letter case aside, or null.
const Curve* find_curve(const Take& take, std::string_view name);

/// The same, but one that is absent is added at zero.
Curve& curve_named(Take& take, std::string_view name);

/// The take at other times.
Take resampled(const Take& take, std::vector<double> times);

} // namespace morphkit
