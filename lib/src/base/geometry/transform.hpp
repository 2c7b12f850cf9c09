#pragma once

#include <numbers>

#include "morphkit/math.hpp"

namespace morphkit {

inline constexpr double mm_per_metre = 1000;
inline constexpr double degrees_per_radian = 180 / std::numbers::pi;

inline Vec3d to_double(Vec3 v) {
    return {v.x, v.y, v.z};
}

inline Vec3 to_float(Vec3d v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline Vec3d column(const Mat4& m, std::size_t index) {
    return {m(0, index), m(1, index), m(2, index)};
}

inline Vec3d transform_vector(const Mat4& m, Vec3d v) {
    return column(m, 0) * v.x + column(m, 1) * v.y + column(m, 2) * v.z;
}

inline Vec3d transform_point(const Mat4& m, Vec3d p) {
    return transform_vector(m, p) + column(m, 3);
}

inline Vec3 transform_vector(const Mat4& m, Vec3 v) {
    return to_float(transform_vector(m, to_double(v)));
}

inline Vec3 transform_point(const Mat4& m, Vec3 p) {
    return to_float(transform_point(m, to_double(p)));
}

// Matrices are affine: the last row is taken to be 0 0 0 1.
Mat4 from_columns(Vec3d x, Vec3d y, Vec3d z, Vec3d translation = {});
Mat4 translation_matrix(Vec3d offset);
Mat4 scale_matrix(Vec3d scale);
Mat4 rotation_matrix(const Quat& rotation);
Mat4 to_matrix(const Transform& transform);
Mat4 operator*(const Mat4& a, const Mat4& b);
double determinant(const Mat4& m);

/// A singular matrix gives the identity.
Mat4 inverse(const Mat4& m);

/// The inverse transpose, which carries normals.
Mat4 normal_matrix(const Mat4& m);

/// The most and the least that `m` multiplies a length by.
double largest_stretch(const Mat4& m);
double smallest_stretch(const Mat4& m);

/// Shear is lost. A mirror becomes a negative x scale.
Transform decompose(const Mat4& m);

Quat axis_angle(Vec3d axis, double radians);
Quat operator*(const Quat& a, const Quat& b);
Quat conjugate(const Quat& q);
Quat normalized(const Quat& q);
double dot(const Quat& a, const Quat& b);
Quat slerp(const Quat& from, const Quat& to, double share);

/// Zero if either vector is zero.
double angle_deg(Vec3d a, Vec3d b);

} // namespace morphkit
