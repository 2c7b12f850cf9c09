#include "render/raster.hpp"

#include <algorithm>
#include <limits>

namespace morphkit {
namespace {

/// The first of `side` samples whose centre lies at or past `at`.
int first_sample_from(float at, std::uint32_t side) {
    const float inside = at > 0.5F ? std::min(at - 0.5F, static_cast<float>(side)) : 0;
    const int whole = static_cast<int>(inside);
    return whole + (static_cast<float>(whole) < inside ? 1 : 0);
}

/// Both triangles of an edge evaluate it from its top end, so no sample falls between them.
float column_at(Vec3 top, Vec3 bottom, float row) {
    return top.x + (bottom.x - top.x) * ((row - top.y) / (bottom.y - top.y));
}

void fill(Vec3 top, Vec3 middle, Vec3 bottom, std::uint32_t triangle, Coverage& coverage) {
    if (middle.y < top.y) std::swap(top, middle);
    if (bottom.y < middle.y) std::swap(middle, bottom);
    if (middle.y < top.y) std::swap(top, middle);
    const int end_row = first_sample_from(bottom.y, coverage.side);
    int row = first_sample_from(top.y, coverage.side);
    const Vec3 plane = cross(middle - top, bottom - top);
    if (row >= end_row || plane.z == 0) return;
    const float per_column = -plane.x / plane.z, per_row = -plane.y / plane.z;
    for (; row < end_row; ++row) {
        const float y = static_cast<float>(row) + 0.5F;
        const float one = column_at(top, bottom, y);
        const float other = y < middle.y ? column_at(top, middle, y) : column_at(middle, bottom, y);
        const int end = first_sample_from(std::max(one, other), coverage.side);
        const float row_depth = top.z + per_row * (y - top.y);
        for (int x = first_sample_from(std::min(one, other), coverage.side); x < end; ++x) {
            const float depth = row_depth + per_column * (static_cast<float>(x) + 0.5F - top.x);
            const std::size_t sample = static_cast<std::size_t>(row) * coverage.side + x;
            if (!(depth > coverage.depths[sample])) continue;
            coverage.depths[sample] = depth;
            coverage.triangles[sample] = triangle;
        }
    }
}

} // namespace

Coverage::Coverage(std::uint32_t samples_across)
    : side(samples_across), triangles(std::size_t{side} * side, no_triangle),
      depths(triangles.size(), std::numeric_limits<float>::lowest()) {}

void rasterise(std::span<const Vec3> points, std::span<const std::uint32_t> corners,
               std::span<const std::uint32_t> chosen, Coverage& coverage) {
    for (const std::uint32_t t : chosen)
        fill(points[corners[3 * t]], points[corners[3 * t + 1]], points[corners[3 * t + 2]], t, coverage);
}

} // namespace morphkit
