#include "ops/preview/page_wrinkles.hpp"

#include "face/wrinkles/wrinkle_set.hpp"

namespace morphkit {

Json wrinkles_json(const Asset& asset, const FaceHints& hints, const WrinkleOptions& options, Pack& pack) {
    constexpr std::uint32_t page_map_px = 2048;
    const Wrinkles wrinkles(asset, hints,
                            {options.depth_mm, options.seed, options.map_px.value_or(page_map_px)});
    const WrinkleBaker baker(wrinkles);
    const WrinkleSet set = wrinkle_set(wrinkles, baker);
    std::vector<float> uvs;
    for (const Vec3 texel : baker.layout().points())
        for (const float at : {texel.x, texel.y})
            uvs.push_back(at / static_cast<float>(baker.layout().side()));
    Json json{{"material", baker.chart().material}, {"uvs", pack.add<float>(uvs)}};
    for (const Bitmap& map : set.maps) json["maps"].push_back(pack.add<std::uint8_t>(encode_png(map)));
    for (const Bitmap& mask : set.masks) json["masks"].push_back(pack.add<std::uint8_t>(encode_png(mask)));
    for (const WrinkleRegion& region : set.regions)
        json["regions"].push_back({{"map", region.map}, {"drivers", region.drivers}});
    return json;
}

} // namespace morphkit
