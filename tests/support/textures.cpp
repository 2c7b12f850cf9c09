#include "support/textures.hpp"

#include <algorithm>
#include <cmath>

#include "base/core/json.hpp"

namespace morphkit::test {

Bitmap painted(std::uint32_t side, const std::function<Texel(int x, int y)>& colour_at) {
    Bitmap bitmap{side, side};
    for (int y = 0; y < int(side); ++y)
        for (int x = 0; x < int(side); ++x)
            for (const int level : colour_at(x, y))
                bitmap.rgba.push_back(std::uint8_t(std::clamp(level, 0, 255)));
    return bitmap;
}

Texel skin_tone(int x, int y) {
    const int grain = int((unsigned(x * 7919 + y * 104729) * 2654435761U * unsigned(x + 3 * y + 1)) >> 29),
              wave = int(40 * std::sin(x / 5.0) * std::cos(y / 7.0));
    return {180 + wave + grain, 130 + wave + grain, 100 + y / 8 + grain, 255};
}

Asset textured_grid(const std::string& material_json, const std::vector<Bitmap>& images) {
    Asset asset = grid_asset();
    for (float& uv : asset.meshes[0].vertex_sets[0].attributes[0].values) uv = 0.5F + 5 * (uv - 0.5F);
    asset.materials = {{"skin", material_json}};
    asset.meshes[0].primitives[0].material = 0;
    Json root = parse_kept(asset.kept);
    for (const Bitmap& image : images) {
        root["textures"].push_back({{"source", asset.images.size()}});
        asset.images.push_back({"", "image/png", encode_png(image)});
    }
    asset.kept = dump_kept(root);
    return asset;
}

} // namespace morphkit::test
