#pragma once

#include <vector>

#include "base/geometry/transform.hpp"

namespace morphkit::bones {

/// A turn about a joint's pivot, and then a shift.
struct Motion {
    Quat rotation;
    Vec3d shift;
};

inline Vec3d rotated(const Quat& rotation, Vec3d v) {
    const Vec3d axis{rotation.x, rotation.y, rotation.z}, twice = cross(axis, v) * 2.0;
    return v + twice * rotation.w + cross(axis, twice);
}

/// The axis of the shorter way round, as long as the angle in radians.
inline Vec3d turn_vector(const Quat& rotation) {
    const Vec3d axis{rotation.x, rotation.y, rotation.z};
    return normalized(axis) * std::copysign(2 * std::atan2(length(axis), std::abs(rotation.w)), rotation.w);
}

inline Quat turn_by(Vec3d vector) {
    return axis_angle(vector, length(vector));
}

inline Mat4 matrix_about(Vec3d pivot, const Motion& motion) {
    return from_columns(rotated(motion.rotation, {1, 0, 0}), rotated(motion.rotation, {0, 1, 0}),
                        rotated(motion.rotation, {0, 0, 1}),
                        pivot + motion.shift - rotated(motion.rotation, pivot));
}

/// `matrix` must be rigid.
inline Motion motion_about(Vec3d pivot, const Mat4& matrix) {
    return {decompose(matrix).rotation, transform_point(matrix, pivot) - pivot};
}

/// As a channel stores it.
inline std::vector<float> numbers_of(Vec3d v) {
    return {float(v.x), float(v.y), float(v.z)};
}

inline std::vector<float> numbers_of(const Quat& q) {
    return {float(q.x), float(q.y), float(q.z), float(q.w)};
}

} // namespace morphkit::bones
