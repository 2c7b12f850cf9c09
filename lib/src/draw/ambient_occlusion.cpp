// After Luft, Colditz and Deussen 2006, "Image enhancement by unsharp masking the depth buffer".
#include "draw/ambient_occlusion.hpp"

#include <algorithm>

namespace morphkit {
namespace {

/// As shares of the picture's side: how far the surroundings reach, and the depth that halves the light.
constexpr float reach = 0.022F;
constexpr float half_light_depth = 0.035F;
constexpr float least_light = 0.35F;

/// Sums along rows and writes columns, so that two calls cover both directions.
std::vector<float> sum_and_transpose(const std::vector<float>& values, int side, int radius) {
    std::vector<float> sums(values.size());
    for (int row = 0; row < side; ++row) {
        const float* line = &values[row * side];
        double sum = 0;
        for (int x = -radius; x < side; ++x) {
            if (x + radius < side) sum += line[x + radius];
            if (x > radius) sum -= line[x - radius - 1];
            if (x >= 0) sums[x * side + row] = static_cast<float>(sum);
        }
    }
    return sums;
}

} // namespace

std::vector<float> ambient_occlusion(const Coverage& coverage, std::uint32_t step) {
    const int side = static_cast<int>(coverage.side / step);
    std::vector<float> depths(side * side), covered(depths.size());
    for (std::size_t row = 0; row < coverage.side; ++row) {
        for (std::size_t x = 0; x < coverage.side; ++x) {
            if (coverage.triangles[row * coverage.side + x] == no_triangle) continue;
            const std::size_t pixel = row / step * side + x / step;
            depths[pixel] += coverage.depths[row * coverage.side + x];
            covered[pixel] += 1;
        }
    }
    std::vector<float> depths_around = depths, covered_around = covered;
    const int radius = std::max(1, static_cast<int>(reach * static_cast<float>(side)));
    for (int pass = 0; pass < 4; ++pass) {
        depths_around = sum_and_transpose(depths_around, side, radius);
        covered_around = sum_and_transpose(covered_around, side, radius);
    }
    std::vector<float> light(depths.size(), 1);
    for (std::size_t i = 0; i < light.size(); ++i) {
        if (covered[i] == 0) continue;
        const float behind = depths_around[i] / covered_around[i] - depths[i] / covered[i];
        if (behind > 0)
            light[i] = std::max(least_light, 1 / (1 + behind / (half_light_depth * coverage.side)));
    }
    return light;
}

} // namespace morphkit
