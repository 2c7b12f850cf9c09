#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "morphkit/math.hpp"

namespace morphkit {

inline constexpr std::uint32_t no_triangle = ~0U;

/// The rows and columns of a grid from the first up to the end.
struct Window {
    int first_row = 0, end_row = 0, first_column = 0, end_column = 0;
};

/// For each sample of a square grid, rows from the top, the nearest triangle and its depth.
struct Coverage {
    explicit Coverage(std::uint32_t samples_across);
    /// Holds only the rows of `part`, and only its columns are drawn.
    Coverage(std::uint32_t samples_across, Window part);

    std::uint32_t side;
    Window window;
    std::vector<std::uint32_t> triangles;
    std::vector<float> depths; ///< Greater is nearer.

    std::size_t index_of(std::size_t x, std::size_t y) const { return (y - window.first_row) * side + x; }
    bool is_in_front(std::size_t x, std::size_t y, float depth) const {
        return depth > depths[index_of(x, y)];
    }
    void set(std::size_t x, std::size_t y, float depth, std::uint32_t triangle) {
        depths[index_of(x, y)] = depth;
        triangles[index_of(x, y)] = triangle;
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

/// The samples of one row that a triangle covers.
struct Span {
    int row, first, end;
    float origin_x, origin_depth, per_column;

    float depth_at(int x) const {
        return origin_depth + per_column * (static_cast<float>(x) + 0.5F - origin_x);
    }
};

template <typename Visit>
void for_each_span(Vec3 top, Vec3 middle, Vec3 bottom, std::uint32_t side, Window window, Visit visit) {
    // Both triangles of an edge evaluate it from its top end, so no sample falls between them.
    const auto column_at = [](Vec3 from, Vec3 to, float row) {
        return from.x + (to.x - from.x) * ((row - from.y) / (to.y - from.y));
    };
    if (middle.y < top.y) std::swap(top, middle);
    if (bottom.y < middle.y) std::swap(middle, bottom);
    if (middle.y < top.y) std::swap(top, middle);
    const int end_row = std::min(first_sample_from(bottom.y, side), window.end_row);
    int row = std::max(first_sample_from(top.y, side), window.first_row);
    const Vec3 plane = cross(middle - top, bottom - top);
    if (row >= end_row || plane.z == 0) return;
    const float per_column = -plane.x / plane.z, per_row = -plane.y / plane.z;
    for (; row < end_row; ++row) {
        const float y = static_cast<float>(row) + 0.5F;
        const float one = column_at(top, bottom, y);
        const float other = y < middle.y ? column_at(top, middle, y) : column_at(middle, bottom, y);
        visit(Span{row, std::max(first_sample_from(std::min(one, other), side), window.first_column),
                   std::min(first_sample_from(std::max(one, other), side), window.end_column), top.x,
                   top.z + per_row * (y - top.y), per_column});
    }
}

/// Calls `visit(column, row, depth)` for each sample in the window of a square grid that the triangle covers.
template <typename Visit>
void for_each_sample(Vec3 a, Vec3 b, Vec3 c, std::uint32_t side, Window window, Visit visit) {
    for_each_span(a, b, c, side, window, [&](const Span& span) {
        for (int x = span.first; x < span.end; ++x)
            visit(static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(span.row), span.depth_at(x));
    });
}

/// Twice the area, in the plane of the picture. It is positive for a triangle that faces the viewer.
inline float facing_area(Vec3 a, Vec3 b, Vec3 c) {
    return (c.x - a.x) * (b.y - a.y) - (b.x - a.x) * (c.y - a.y);
}

} // namespace morphkit
