#include "draw/raster.hpp"

#include <limits>

namespace morphkit {

Coverage::Coverage(std::uint32_t samples_across)
    : side(samples_across), triangles(std::size_t{side} * side, no_triangle),
      depths(triangles.size(), std::numeric_limits<float>::lowest()) {}

void rasterise(std::span<const Vec3> points, std::span<const std::uint32_t> corners,
               std::span<const std::uint32_t> chosen, Coverage& coverage) {
    for (const std::uint32_t t : chosen)
        for_each_sample(points[corners[3 * t]], points[corners[3 * t + 1]], points[corners[3 * t + 2]],
                        coverage.side, [&](std::uint32_t x, std::uint32_t y, float depth) {
                            if (coverage.is_in_front(x, y, depth)) coverage.set(x, y, depth, t);
                        });
}

} // namespace morphkit
