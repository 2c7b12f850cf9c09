#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace morphkit {

/// The samples of a pixel that a surface covers.
struct PixelDepth {
    float sum = 0, count = 0;
};

/// For each pixel of a square picture with `step` samples across each, the share of the light that reaches
/// it. What lies behind its surroundings is darker.
std::vector<float> ambient_occlusion(std::span<const PixelDepth> depths, std::uint32_t side_px,
                                     std::uint32_t step);

} // namespace morphkit
