#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace morphkit {

template <typename T>
struct Vector3 {
    T x{}, y{}, z{};

    constexpr T& operator[](std::size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr T operator[](std::size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr Vector3& operator+=(Vector3 other) { return *this = *this + other; }
    constexpr Vector3& operator-=(Vector3 other) { return *this = *this - other; }
    constexpr Vector3& operator*=(T factor) { return *this = *this * factor; }

    friend constexpr bool operator==(Vector3, Vector3) = default;
    friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
    friend constexpr Vector3 operator*(Vector3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
    friend constexpr Vector3 operator*(T s, Vector3 a) { return a * s; }
    friend constexpr Vector3 operator/(Vector3 a, T s) { return {a.x / s, a.y / s, a.z / s}; }
    friend constexpr T dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend constexpr Vector3 cross(Vector3 a, Vector3 b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
    friend T length(Vector3 a) { return std::sqrt(dot(a, a)); }
    /// The zero vector stays zero.
    friend Vector3 normalized(Vector3 a) {
        const T size = length(a);
        return size > 0 ? a / size : a;
    }
};

using Vec3 = Vector3<float>;
using Vec3d = Vector3<double>;

struct Quat {
    double x = 0, y = 0, z = 0, w = 1;

    friend bool operator==(const Quat&, const Quat&) = default;
};

/// Column-major, as in glTF. The default is the identity.
struct Mat4 {
    std::array<double, 16> values{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

    double& operator()(std::size_t row, std::size_t column) { return values[4 * column + row]; }
    double operator()(std::size_t row, std::size_t column) const { return values[4 * column + row]; }
    friend bool operator==(const Mat4&, const Mat4&) = default;
};

/// Scales, then rotates, then translates.
struct Transform {
    Vec3d translation;
    Quat rotation;
    Vec3d scale{1, 1, 1};

    friend bool operator==(const Transform&, const Transform&) = default;
};

} // namespace morphkit
