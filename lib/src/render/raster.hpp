#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "morphkit/math.hpp"

namespace morphkit {

inline constexpr std::uint32_t no_triangle = ~0U;

/// For each sample of a square grid, rows from the top, the nearest triangle and its depth.
struct Coverage {
    explicit Coverage(std::uint32_t samples_across);

    std::uint32_t side;
    std::vector<std::uint32_t> triangles;
    std::vector<float> depths; ///< Greater is nearer.
};

/// Draws both sides of the triangles in `chosen`. Points hold a column, a row and a depth.
void rasterise(std::span<const Vec3> points, std::span<const std::uint32_t> corners,
               std::span<const std::uint32_t> chosen, Coverage& coverage);

/// Twice the area, in the plane of the picture. It is positive for a triangle that faces the viewer.
inline float facing_area(Vec3 a, Vec3 b, Vec3 c) {
    return (c.x - a.x) * (b.y - a.y) - (b.x - a.x) * (c.y - a.y);
}

} // namespace morphkit
