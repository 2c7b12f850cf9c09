#pragma once

#include <algorithm>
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

    bool is_in_front(std::size_t x, std::size_t y, float depth) const { return depth > depths[y * side + x]; }
    void set(std::size_t x, std::size_t y, float depth, std::uint32_t triangle) {
        depths[y * side + x] = depth;
        triangles[y * side + x] = triangle;
    }
};

/// Draws both sides of the triangles in `chosen`. Points hold a column, a row and a depth.
void rasterise(std::span<const Vec3> points, std::span<const std::uint32_t> corners,
               std::span<const std::uint32_t> chosen, Coverage& coverage);

/// The first of `side` samples whose centre lies at or past `at`.
inline int first_sample_from(float at, std::uint32_t side) {
    const float inside = at > 0.5F ? std::min(at - 0.5F, static_cast<float>(side)) : 0;
    const int whole = static_cast<int>(inside);
    return whole + (static_cast<float>(whole) < inside ? 1 : 0);
}

/// Calls `visit(column, row, depth)` for each sample of a square grid that the triangle covers.
template <typename Visit>
void for_each_sample(Vec3 top, Vec3 middle, Vec3 bottom, std::uint32_t side, Visit visit) {
    // Both triangles of an edge evaluate it from its top end, so no sample falls between them.
    const auto column_at = [](Vec3 from, Vec3 to, float row) {
        return from.x + (to.x - from.x) * ((row - from.y) / (to.y - from.y));
    };
    if (middle.y < top.y) std::swap(top, middle);
    if (bottom.y < middle.y) std::swap(middle, bottom);
    if (middle.y < top.y) std::swap(top, middle);
    const int end_row = first_sample_from(bottom.y, side);
    int row = first_sample_from(top.y, side);
    const Vec3 plane = cross(middle - top, bottom - top);
    if (row >= end_row || plane.z == 0) return;
    const float per_column = -plane.x / plane.z, per_row = -plane.y / plane.z;
    for (; row < end_row; ++row) {
        const float y = static_cast<float>(row) + 0.5F;
        const float one = column_at(top, bottom, y);
        const float other = y < middle.y ? column_at(top, middle, y) : column_at(middle, bottom, y);
        const int end = first_sample_from(std::max(one, other), side);
        const float row_depth = top.z + per_row * (y - top.y);
        for (int x = first_sample_from(std::min(one, other), side); x < end; ++x)
            visit(static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(row),
                  row_depth + per_column * (static_cast<float>(x) + 0.5F - top.x));
    }
}

/// Twice the area, in the plane of the picture. It is positive for a triangle that faces the viewer.
inline float facing_area(Vec3 a, Vec3 b, Vec3 c) {
    return (c.x - a.x) * (b.y - a.y) - (b.x - a.x) * (c.y - a.y);
}

} // namespace morphkit
