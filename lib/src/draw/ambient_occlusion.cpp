// After Luft, Colditz and Deussen 2006, "Image enhancement by unsharp masking the depth buffer".
#include "draw/ambient_occlusion.hpp"

#include <algorithm>

namespace morphkit {
namespace {

/// As shares of the picture's side: how far the surroundings reach, and the depth that halves the light.
constexpr float reach = 0.022F;
constexpr float half_light_depth = 0.035F;
constexpr float least_light = 0.35F;

/// A box filter along each row and then down each column, by running sums.
void sum_around(std::vector<PixelDepth>& values, std::vector<PixelDepth>& spare, int side, int radius) {
    struct Running {
        double sum = 0, count = 0;

        void add(PixelDepth value, double sign) {
            sum += sign * value.sum;
            count += sign * value.count;
        }
        PixelDepth value() const { return {static_cast<float>(sum), static_cast<float>(count)}; }
    };
    const auto row_of = [side](std::vector<PixelDepth>& image, int y) {
        return &image[std::size_t(y) * side];
    };
    for (int y = 0; y < side; ++y) {
        const PixelDepth* from = row_of(values, y);
        PixelDepth* to = row_of(spare, y);
        Running running;
        for (int x = -radius; x < side; ++x) {
            if (x + radius < side) running.add(from[x + radius], 1);
            if (x > radius) running.add(from[x - radius - 1], -1);
            if (x >= 0) to[x] = running.value();
        }
    }
    std::vector<Running> columns(side);
    const std::vector<PixelDepth> nothing(side);
    for (int y = -radius; y < side; ++y) {
        const PixelDepth *entering = y + radius < side ? row_of(spare, y + radius) : nothing.data(),
                         *leaving = y > radius ? row_of(spare, y - radius - 1) : nothing.data();
        PixelDepth* to = row_of(values, std::max(y, 0));
        for (int x = 0; x < side; ++x) {
            columns[x].add(entering[x], 1);
            columns[x].add(leaving[x], -1);
            to[x] = columns[x].value();
        }
    }
}

} // namespace

std::vector<float> ambient_occlusion(std::span<const PixelDepth> depths, std::uint32_t side_px,
                                     std::uint32_t step) {
    std::vector<PixelDepth> around(depths.begin(), depths.end()), spare(depths.size());
    const int radius = std::max(1, static_cast<int>(reach * static_cast<float>(side_px)));
    for (int pass = 0; pass < 2; ++pass) sum_around(around, spare, static_cast<int>(side_px), radius);
    std::vector<float> light(depths.size(), 1);
    for (std::size_t i = 0; i < light.size(); ++i) {
        if (depths[i].count == 0) continue;
        const float behind = around[i].sum / around[i].count - depths[i].sum / depths[i].count;
        if (behind > 0)
            light[i] = std::max(least_light, 1 / (1 + behind / (half_light_depth * float(side_px * step))));
    }
    return light;
}

} // namespace morphkit
