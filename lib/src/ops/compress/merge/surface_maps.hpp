#pragma once

#include "base/core/json.hpp"
#include "io/images/png.hpp"
#include "io/materials/texture_uses.hpp"

namespace morphkit::merging {

/// `roughness` holds occlusion in red, roughness in green and metalness in blue.
enum class Map { colour, roughness, normal, emissive };

/// One material's look, as the maps of an atlas hold it.
class SurfaceMaps {
public:
    /// `none` is glTF's default material.
    SurfaceMaps(const Asset& asset, int material);

    const Json& json() const { return json_; }
    std::span<const TextureUse> uses() const { return uses_; }
    std::string alpha_mode() const;
    bool has_image(Map map) const;
    /// What each channel of the map is multiplied by.
    std::array<float, 4> factors(Map map) const;
    /// Texels in one unit of UV, in its finest image.
    std::array<int, 2> resolution() const { return resolution_; }

    /// `size` texels from `first` on, at `texels` to one unit of UV, with the factors multiplied in. A mask's
    /// cutoff becomes one half.
    Bitmap baked(const Asset& asset, Map map, std::array<int, 2> texels, std::array<int, 2> first,
                 std::array<int, 2> size) const;

private:
    const TextureUse* use_of(ImageRole role) const;

    Json json_;
    std::vector<TextureUse> uses_;
    std::array<int, 2> resolution_{1, 1};
};

} // namespace morphkit::merging
