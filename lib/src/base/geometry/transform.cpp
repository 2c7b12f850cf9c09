#include "base/geometry/transform.hpp"

#include <algorithm>

namespace morphkit {
namespace {

/// The eigenvalues of mᵀm in closed form (Smith 1961): the least and the greatest.
std::pair<double, double> squared_stretches(const Mat4& m) {
    const Vec3d x = column(m, 0), y = column(m, 1), z = column(m, 2);
    const double mean = (dot(x, x) + dot(y, y) + dot(z, z)) / 3;
    const Vec3d a{dot(x, x) - mean, dot(x, y), dot(x, z)};
    const Vec3d b{a.y, dot(y, y) - mean, dot(y, z)};
    const Vec3d c{a.z, b.z, dot(z, z) - mean};
    const double spread = std::sqrt((dot(a, a) + dot(b, b) + dot(c, c)) / 6);
    if (spread <= 1e-12 * mean) return {mean, mean};
    const double half_determinant = dot(a / spread, cross(b / spread, c / spread)) / 2;
    const double angle = std::acos(std::clamp(half_determinant, -1.0, 1.0)) / 3;
    return {std::max(0.0, mean + 2 * spread * std::cos(angle + 2 * std::numbers::pi / 3)),
            mean + 2 * spread * std::cos(angle)};
}

Quat rotation_of(Vec3d x, Vec3d y, Vec3d z) {
    // Built on the largest component, since the others may vanish.
    if (x.x + y.y + z.z > 0) return normalized(Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    if (x.x > y.y && x.x > z.z) return normalized(Quat{1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y});
    if (y.y > z.z) return normalized(Quat{y.x + x.y, 1 + y.y - x.x - z.z, z.y + y.z, z.x - x.z});
    return normalized(Quat{z.x + x.z, z.y + y.z, 1 + z.z - x.x - y.y, x.y - y.x});
}

} // namespace

Mat4 from_columns(Vec3d x, Vec3d y, Vec3d z, Vec3d translation) {
    const Vec3d t = translation;
    return {{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, t.x, t.y, t.z, 1}};
}

Mat4 translation_matrix(Vec3d offset) {
    return from_columns({1, 0, 0}, {0, 1, 0}, {0, 0, 1}, offset);
}

Mat4 scale_matrix(Vec3d scale) {
    return from_columns({scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z});
}

Mat4 rotation_matrix(const Quat& rotation) {
    const auto [x, y, z, w] = rotation;
    return from_columns({1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                        {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                        {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)});
}

Mat4 to_matrix(const Transform& transform) {
    const Mat4 turn = rotation_matrix(transform.rotation);
    return from_columns(column(turn, 0) * transform.scale.x, column(turn, 1) * transform.scale.y,
                        column(turn, 2) * transform.scale.z, transform.translation);
}

Mat4 operator*(const Mat4& a, const Mat4& b) {
    return from_columns(transform_vector(a, column(b, 0)), transform_vector(a, column(b, 1)),
                        transform_vector(a, column(b, 2)), transform_point(a, column(b, 3)));
}

double determinant(const Mat4& m) {
    return dot(column(m, 0), cross(column(m, 1), column(m, 2)));
}

Mat4 normal_matrix(const Mat4& m) {
    const double volume = determinant(m);
    if (volume == 0) return {};
    const Vec3d x = column(m, 0), y = column(m, 1), z = column(m, 2);
    return from_columns(cross(y, z) / volume, cross(z, x) / volume, cross(x, y) / volume);
}

Mat4 inverse(const Mat4& m) {
    if (determinant(m) == 0) return {};
    const Mat4 transposed = normal_matrix(m);
    const auto row = [&](std::size_t r) {
        return Vec3d{transposed(r, 0), transposed(r, 1), transposed(r, 2)};
    };
    return from_columns(row(0), row(1), row(2)) * translation_matrix(-column(m, 3));
}

double largest_stretch(const Mat4& m) {
    return std::sqrt(squared_stretches(m).second);
}

double smallest_stretch(const Mat4& m) {
    return std::sqrt(squared_stretches(m).first);
}

Transform decompose(const Mat4& m) {
    const double mirror = determinant(m) < 0 ? -1 : 1;
    const Vec3d x = column(m, 0), y = column(m, 1), z = column(m, 2);
    return {.translation = column(m, 3),
            .rotation = rotation_of(normalized(x) * mirror, normalized(y), normalized(z)),
            .scale = {length(x) * mirror, length(y), length(z)}};
}

Quat axis_angle(Vec3d axis, double radians) {
    const Vec3d v = normalized(axis) * std::sin(radians / 2);
    return {v.x, v.y, v.z, std::cos(radians / 2)};
}

Quat operator*(const Quat& a, const Quat& b) {
    const Vec3d u{a.x, a.y, a.z}, v{b.x, b.y, b.z};
    const Vec3d product = v * a.w + u * b.w + cross(u, v);
    return {product.x, product.y, product.z, a.w * b.w - dot(u, v)};
}

Quat conjugate(const Quat& q) {
    return {-q.x, -q.y, -q.z, q.w};
}

double dot(const Quat& a, const Quat& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

Quat normalized(const Quat& q) {
    const double size = std::sqrt(dot(q, q));
    return size > 0 ? Quat{q.x / size, q.y / size, q.z / size, q.w / size} : Quat{};
}

Quat slerp(const Quat& from, const Quat& to, double share) {
    const double cosine = dot(from, to);
    const double angle = std::acos(std::min(std::abs(cosine), 1.0));
    const bool is_tiny = angle < 1e-6;
    const double a = is_tiny ? 1 - share : std::sin((1 - share) * angle);
    const double b = (is_tiny ? share : std::sin(share * angle)) * (cosine < 0 ? -1 : 1);
    return normalized(
        Quat{a * from.x + b * to.x, a * from.y + b * to.y, a * from.z + b * to.z, a * from.w + b * to.w});
}

double angle_deg(Vec3d a, Vec3d b) {
    return std::atan2(length(cross(a, b)), dot(a, b)) * degrees_per_radian;
}

} // namespace morphkit
