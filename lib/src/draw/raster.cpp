#include "draw/raster.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <limits>

namespace morphkit {
namespace {

constexpr int lanes = 4;

/// Draws the span's samples among `lanes` from `x` on. It has no branch, so compilers use vector
/// instructions.
inline void draw_lanes(const Span& span, int x, std::uint32_t triangle, float* depths,
                       std::uint32_t* triangles) {
    std::array<float, lanes> old_depths, new_depths;
    std::array<std::uint32_t, lanes> ids;
    std::memcpy(old_depths.data(), depths, sizeof old_depths);
    std::memcpy(ids.data(), triangles, sizeof ids);
    for (int k = 0; k < lanes; ++k) {
        const float depth = span.depth_at(x + k);
        const std::uint32_t wins = (x + k < span.end ? ~0U : 0) & (depth > old_depths[k] ? ~0U : 0);
        new_depths[k] = std::bit_cast<float>((std::bit_cast<std::uint32_t>(depth) & wins) |
                                             (std::bit_cast<std::uint32_t>(old_depths[k]) & ~wins));
        ids[k] = (triangle & wins) | (ids[k] & ~wins);
    }
    std::memcpy(depths, new_depths.data(), sizeof new_depths);
    std::memcpy(triangles, ids.data(), sizeof ids);
}

} // namespace

Coverage::Coverage(std::uint32_t samples_across)
    : Coverage(samples_across, {0, static_cast<int>(samples_across), 0, static_cast<int>(samples_across)}) {}

Coverage::Coverage(std::uint32_t samples_across, Window part)
    : side(samples_across), window(part), triangles(index_of(0, part.end_row), no_triangle),
      depths(triangles.size()) {
    // Copies of a row are several times quicker than a fill.
    std::fill_n(depths.begin(), std::min<std::size_t>(side, depths.size()),
                std::numeric_limits<float>::lowest());
    for (std::size_t at = side; at < depths.size(); at += side) std::copy_n(depths.data(), side, &depths[at]);
}

void rasterise(std::span<const Vec3> points, std::span<const std::uint32_t> corners,
               std::span<const std::uint32_t> chosen, Coverage& coverage) {
    const int last_start = static_cast<int>(coverage.side) - lanes;
    for (const std::uint32_t t : chosen)
        for_each_span(points[corners[3 * t]], points[corners[3 * t + 1]], points[corners[3 * t + 2]],
                      coverage.side, coverage.window, [&](const Span span) {
                          float* depths = &coverage.depths[coverage.index_of(0, span.row)];
                          std::uint32_t* triangles = &coverage.triangles[coverage.index_of(0, span.row)];
                          int x = span.first;
                          for (; x < span.end && x <= last_start; x += lanes)
                              draw_lanes(span, x, t, depths + x, triangles + x);
                          for (; x < span.end; ++x)
                              if (span.depth_at(x) > depths[x])
                                  coverage.set(x, span.row, span.depth_at(x), t);
                      });
}

} // namespace morphkit
