#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace morphkit::bones {

/// One number for each of four shapes. Compilers turn each operation into one vector instruction.
struct alignas(16) Float4 {
    static constexpr std::size_t width = 4;
    std::array<float, width> at{};

    static Float4 all(float value) { return {{value, value, value, value}}; }
    float sum() const { return (at[0] + at[2]) + (at[1] + at[3]); }

    friend Float4 operator+(Float4 a, Float4 b) {
        for (std::size_t i = 0; i < width; ++i) a.at[i] += b.at[i];
        return a;
    }
    friend Float4 operator-(Float4 a, Float4 b) {
        for (std::size_t i = 0; i < width; ++i) a.at[i] -= b.at[i];
        return a;
    }
    friend Float4 operator*(Float4 a, Float4 b) {
        for (std::size_t i = 0; i < width; ++i) a.at[i] *= b.at[i];
        return a;
    }
    friend Float4 operator*(Float4 a, float factor) { return a * all(factor); }
    friend Float4 inverse_root(Float4 a) {
        for (std::size_t i = 0; i < width; ++i) a.at[i] = 1 / std::sqrt(a.at[i]);
        return a;
    }
    Float4& operator+=(Float4 other) { return *this = *this + other; }
};

/// One vector for each of four shapes.
struct Vec3x4 {
    Float4 x, y, z;

    friend Vec3x4 operator+(const Vec3x4& a, const Vec3x4& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Vec3x4 operator-(const Vec3x4& a, const Vec3x4& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Vec3x4 operator*(const Vec3x4& a, Float4 f) { return {a.x * f, a.y * f, a.z * f}; }
    friend Vec3x4 operator*(const Vec3x4& a, float f) { return a * Float4::all(f); }
    friend Float4 dot(const Vec3x4& a, const Vec3x4& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
};

} // namespace morphkit::bones
