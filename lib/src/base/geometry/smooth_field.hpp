#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "morphkit/math.hpp"

namespace morphkit {

/// The smoothest values over a surface that stay near some wanted ones: a screened Laplace equation,
/// factored once and solved for any number of fields. Threads may share one.
class SmoothField {
public:
    static constexpr float fixed = std::numeric_limits<float>::infinity();

    /// `pulls` say how hard each vertex is drawn to its wanted value. With a pull of area / length², the
    /// influence of a fixed vertex dies away over that length.
    SmoothField(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles,
                std::span<const float> pulls);

    /// Vertices that are fixed, or in no triangle, keep their wanted value.
    std::vector<Vec3> solve(std::vector<Vec3> wanted) const;

private:
    struct System;
    std::shared_ptr<const System> system_;
};

/// A smooth displacement of space that takes each of `from` nearly to its `to` (a biharmonic spline).
class SpaceWarp {
public:
    /// Points closer than about `slack` may disagree without tearing space.
    SpaceWarp(std::span<const Vec3> from, std::span<const Vec3> to, double slack);

    Vec3 operator()(Vec3 point) const;

private:
    std::vector<Vec3> centres_;
    std::vector<Vec3> weights_;
    Vec3 shift_;
};

} // namespace morphkit
