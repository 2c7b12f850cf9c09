#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace morphkit::bones {

/// One number for each of four shapes. Compilers turn each operation into one vector instruction.
struct alignas(16) Lanes {
    static constexpr std::size_t width = 4;
    std::array<float, width> at{};

    static Lanes all(float value) { return {{value, value, value, value}}; }
    float sum() const { return (at[0] + at[2]) + (at[1] + at[3]); }

    friend Lanes operator+(Lanes a, Lanes b) {
        for (std::size_t i = 0; i < width; ++i) a.at[i] += b.at[i];
        return a;
    }
    friend Lanes operator-(Lanes a, Lanes b) {
        for (std::size_t i = 0; i < width; ++i) a.at[i] -= b.at[i];
        return a;
    }
    friend Lanes operator*(Lanes a, Lanes b) {
        for (std::size_t i = 0; i < width; ++i) a.at[i] *= b.at[i];
        return a;
    }
    friend Lanes operator*(Lanes a, float factor) { return a * all(factor); }
    friend Lanes inverse_root(Lanes a) {
        for (std::size_t i = 0; i < width; ++i) a.at[i] = 1 / std::sqrt(a.at[i]);
        return a;
    }
    Lanes& operator+=(Lanes other) { return *this = *this + other; }
};

/// One vector for each of four shapes.
struct LaneVector {
    Lanes x, y, z;

    friend LaneVector operator+(const LaneVector& a, const LaneVector& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    friend LaneVector operator-(const LaneVector& a, const LaneVector& b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
    friend LaneVector operator*(const LaneVector& a, Lanes f) { return {a.x * f, a.y * f, a.z * f}; }
    friend LaneVector operator*(const LaneVector& a, float f) { return a * Lanes::all(f); }
    friend Lanes dot(const LaneVector& a, const LaneVector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
};

} // namespace morphkit::bones
