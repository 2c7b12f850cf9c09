#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "morphkit/math.hpp"

namespace morphkit {

/// The value that `share` of the others lie below. Zero for an empty list.
inline float quantile(std::vector<float> values, double share) {
    if (values.empty()) return 0;
    const auto rank =
        std::min(static_cast<std::ptrdiff_t>(share * std::ssize(values)), std::ssize(values) - 1);
    std::nth_element(values.begin(), values.begin() + rank, values.end());
    return values[rank];
}

inline float median(std::vector<float> values) {
    return quantile(std::move(values), 0.5);
}

/// Axis by axis.
inline Vec3 median(std::span<const Vec3> points) {
    Vec3 middle;
    std::vector<float> values(points.size());
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (std::size_t i = 0; i < points.size(); ++i) values[i] = points[i][axis];
        middle[axis] = median(values);
    }
    return middle;
}

} // namespace morphkit
