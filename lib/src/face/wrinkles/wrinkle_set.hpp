#pragma once

#include "face/wrinkles/wrinkle_baker.hpp"

// Wrinkles as engines play them. The slope at a texel is the sum, over the regions, of
//     min(1, sum of shape weight * driver weight) * mask * the slope of the region's map.
namespace morphkit {

struct WrinkleRegion {
    std::string name;
    std::uint32_t map = 0;
    std::vector<std::pair<std::uint32_t, float>> drivers; ///< Shapes of the rig, and their weights.
};

struct WrinkleSet {
    static constexpr std::size_t masks_an_image = 3;

    std::vector<Bitmap> maps;
    std::vector<Bitmap> masks; ///< Each holds three regions in turn, in red, green and blue.
    std::vector<WrinkleRegion> regions;
};

/// Throws `Error` if no shape wrinkles the skin.
WrinkleSet wrinkle_set(const Wrinkles& wrinkles, const WrinkleBaker& baker);

/// Angles between normals, as root mean squares over the texels that either form wrinkles.
struct WrinkleError {
    double error_deg = 0;  ///< Between the set and the exact map.
    double relief_deg = 0; ///< Between a flat map and the exact one.
};

WrinkleError measure_set(const WrinkleSet& set, const Wrinkles& wrinkles, const WrinkleBaker& baker,
                         std::span<const SliderGroup> expressions);

} // namespace morphkit
