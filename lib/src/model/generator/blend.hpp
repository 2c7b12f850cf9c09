#pragma once

#include <algorithm>
#include <numbers>
#include <span>

#include "morphkit/math.hpp"

// The curves and falloffs that the head is sculpted with.
namespace morphkit::sample {

inline constexpr double pi = std::numbers::pi;

template <typename T>
T mix(T from, T to, double share) {
    return from + (to - from) * share;
}

/// Eases from 0 at `from` to 1 at `to`, which may be the lesser.
inline double ramp(double value, double from, double to) {
    const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

/// 1 at the middle of an ellipse of unit radius, easing to 0 at its edge.
inline double bump(double x, double y = 0) {
    return ramp(std::hypot(x, y), 1, 0);
}

/// A soft ellipsoid of influence.
struct Brush {
    Vec3d centre;
    Vec3d radii;

    double operator()(Vec3d point) const {
        const Vec3d offset = point - centre;
        return bump(length(Vec3d{offset.x / radii.x, offset.y / radii.y, offset.z / radii.z}));
    }
};

/// Turns about a line parallel to X. A positive angle lowers what lies in front of the pivot.
inline Vec3d pitched(Vec3d point, Vec3d pivot, double radians) {
    const Vec3d arm = point - pivot;
    const double cosine = std::cos(radians), sine = std::sin(radians);
    return pivot + Vec3d{arm.x, arm.y * cosine - arm.z * sine, arm.y * sine + arm.z * cosine};
}

inline Vec3d mirrored(Vec3d v) {
    return {-v.x, v.y, v.z};
}

/// A smooth curve through one member of a table's rows, whose member `at` ascends.
template <typename Row, std::size_t Count>
double spline(const Row (&rows)[Count], double Row::*member, double at) {
    std::size_t i = 0;
    while (i + 2 < Count && at > rows[i + 1].at) ++i;
    const auto slope = [&](std::size_t row) {
        const Row &before = rows[row == 0 ? 0 : row - 1], &after = rows[std::min(row + 1, Count - 1)];
        return (after.*member - before.*member) / (after.at - before.at);
    };
    const double span = rows[i + 1].at - rows[i].at;
    const double t = std::clamp((at - rows[i].at) / span, 0.0, 1.0);
    return mix(rows[i].*member, rows[i + 1].*member, ramp(t, 0, 1)) +
           span * t * (1 - t) * ((1 - t) * slope(i) - t * slope(i + 1));
}

} // namespace morphkit::sample
