#include "ops/compress/merge/surface_maps.hpp"

#include <algorithm>

#include "io/images/decode.hpp"
#include "io/images/encode.hpp"
#include "io/images/image_info.hpp"
#include "io/images/srgb.hpp"
#include "io/materials/texel_coverage.hpp"

namespace morphkit::merging {
namespace {

using Rgba = std::array<float, 4>;

constexpr std::array roles{ImageRole::base_colour, ImageRole::metallic_roughness, ImageRole::normal,
                           ImageRole::emissive};

/// An image as a GPU filters it. With no use it is one colour.
class Sampler {
public:
    Sampler(const Asset& asset, const TextureUse* use, std::array<int, 2> texels, Rgba plain)
        : use_(use), texels_(texels), plain_(plain) {
        if (use == nullptr) return;
        bitmap_ = decode_image(asset.images[use->image].bytes);
        const std::uint32_t width = std::min<std::uint32_t>(bitmap_.width, texels[0]),
                            height = std::min<std::uint32_t>(bitmap_.height, texels[1]);
        if (width < bitmap_.width || height < bitmap_.height) bitmap_ = resized(bitmap_, width, height);
    }

    Rgba operator()(int column, int row) const {
        if (use_ == nullptr) return plain_;
        const double x = (column + 0.5) * bitmap_.width / texels_[0] - 0.5,
                     y = (row + 0.5) * bitmap_.height / texels_[1] - 0.5;
        Rgba sum{};
        for (const double j : {std::floor(y), std::floor(y) + 1})
            for (const double i : {std::floor(x), std::floor(x) + 1}) {
                const auto weight = static_cast<float>((1 - std::abs(x - i)) * (1 - std::abs(y - j)) / 255);
                if (weight == 0) continue;
                const std::size_t texel =
                    std::size_t{wrapped_texel(j, bitmap_.height, use_->wrap[1])} * bitmap_.width +
                    wrapped_texel(i, bitmap_.width, use_->wrap[0]);
                for (std::size_t k = 0; k < 4; ++k) sum[k] += weight * float(bitmap_.rgba[4 * texel + k]);
            }
        return sum;
    }

private:
    const TextureUse* use_;
    std::array<int, 2> texels_;
    Rgba plain_;
    Bitmap bitmap_;
};

/// Moves the cutoff to one half. The slope is the same on both sides, so that filtered edges stay where they
/// were.
float masked_alpha(float alpha, float cutoff) {
    constexpr float least_hidden = 127.0F / 255;
    const float moved = alpha + 0.5F - cutoff;
    return alpha >= cutoff ? std::max(moved, 1 - least_hidden) : std::min(moved, least_hidden);
}

} // namespace

SurfaceMaps::SurfaceMaps(const Asset& asset, int material)
    : json_(parse_kept(material == none ? "" : asset.materials[material].kept)), uses_(texture_uses(asset)) {
    std::erase_if(uses_, [&](const TextureUse& use) { return use.material != material; });
    for (const TextureUse& use : uses_)
        if (const std::optional<ImageInfo> info = image_info(asset.images[use.image].bytes))
            resolution_ = {std::max<int>(resolution_[0], info->width),
                           std::max<int>(resolution_[1], info->height)};
}

const TextureUse* SurfaceMaps::use_of(ImageRole role) const {
    const auto found = std::ranges::find(uses_, role, &TextureUse::role);
    return found == uses_.end() ? nullptr : &*found;
}

std::string SurfaceMaps::alpha_mode() const {
    const Json& mode = member(json_, "alphaMode");
    return mode == "MASK" || mode == "BLEND" ? mode.get<std::string>() : "OPAQUE";
}

bool SurfaceMaps::has_image(Map map) const {
    return use_of(roles[std::size_t(map)]) != nullptr ||
           (map == Map::roughness && use_of(ImageRole::occlusion) != nullptr);
}

std::array<float, 4> SurfaceMaps::factors(Map map) const {
    const std::string pbr = "/pbrMetallicRoughness/", colour = pbr + "baseColorFactor/";
    const auto at = [&](const std::string& pointer, double absent = 1) {
        return static_cast<float>(number_at(json_, pointer, absent));
    };
    if (map == Map::colour) return {at(colour + "0"), at(colour + "1"), at(colour + "2"), at(colour + "3")};
    if (map == Map::emissive)
        return {at("/emissiveFactor/0", 0), at("/emissiveFactor/1", 0), at("/emissiveFactor/2", 0), 1};
    if (map == Map::roughness)
        return {at("/occlusionTexture/strength"), at(pbr + "roughnessFactor"), at(pbr + "metallicFactor"), 1};
    const float scale = at("/normalTexture/scale");
    return {scale, scale, 1, 1};
}

Bitmap SurfaceMaps::baked(const Asset& asset, Map map, std::array<int, 2> texels, std::array<int, 2> first,
                          std::array<int, 2> size) const {
    constexpr Rgba white{1, 1, 1, 1}, flat{0.5F, 0.5F, 1, 1};
    const Sampler image(asset, use_of(roles[std::size_t(map)]), texels, map == Map::normal ? flat : white),
        occlusion(asset, map == Map::roughness ? use_of(ImageRole::occlusion) : nullptr, texels, white);
    const Rgba factor = factors(map);
    const bool has_alpha = map == Map::colour && alpha_mode() != "OPAQUE",
               is_masked = has_alpha && alpha_mode() == "MASK";
    const auto cutoff = static_cast<float>(number_at(json_, "/alphaCutoff", 0.5));
    Bitmap tile{std::uint32_t(size[0]), std::uint32_t(size[1])};
    tile.rgba.reserve(std::size_t{4} * tile.width * tile.height);
    for (int y = first[1]; y < first[1] + size[1]; ++y)
        for (int x = first[0]; x < first[0] + size[0]; ++x) {
            Rgba texel = image(x, y);
            if (map == Map::roughness) {
                texel = {std::lerp(1.0F, occlusion(x, y)[0], factor[0]), texel[1] * factor[1],
                         texel[2] * factor[2]};
            } else if (map == Map::normal && factor[0] != 1) {
                const Vec3 normal = normalized(
                    Vec3{(2 * texel[0] - 1) * factor[0], (2 * texel[1] - 1) * factor[1], 2 * texel[2] - 1});
                texel = {(normal.x + 1) / 2, (normal.y + 1) / 2, (normal.z + 1) / 2};
            } else {
                for (std::size_t k = 0; k < 3; ++k)
                    if (factor[k] != 1) texel[k] = srgb_of_linear(linear_of_srgb(texel[k]) * factor[k]);
            }
            texel[3] = is_masked   ? masked_alpha(texel[3] * factor[3], cutoff)
                       : has_alpha ? texel[3] * factor[3]
                                   : 1;
            for (const float value : texel)
                tile.rgba.push_back(
                    static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0F, 1.0F))));
        }
    return tile;
}

} // namespace morphkit::merging
