#include "draw/texture.hpp"

#include "io/images/srgb.hpp"
#include "io/materials/texel_coverage.hpp"

namespace morphkit {
namespace {

Bitmap halved(const Bitmap& image) {
    Bitmap half{std::max(image.width / 2, 1U), std::max(image.height / 2, 1U)};
    half.rgba.resize(std::size_t{4} * half.width * half.height);
    const std::size_t across = image.width > 1 ? 4 : 0,
                      down = image.height > 1 ? std::size_t{4} * image.width : 0;
    for (std::size_t y = 0; y < half.height; ++y)
        for (std::size_t x = 0; x < half.width; ++x)
            for (std::size_t k = 0; k < 4; ++k) {
                const std::uint8_t* first = &image.rgba[2 * y * down + 2 * x * across + k];
                half.rgba[4 * (y * half.width + x) + k] = static_cast<std::uint8_t>(
                    (first[0] + first[across] + first[down] + first[down + across] + 2) / 4);
            }
    return half;
}

const std::array<float, 256> linear_levels = [] {
    std::array<float, 256> levels{};
    for (std::size_t code = 0; code < levels.size(); ++code) levels[code] = linear_of_srgb(float(code) / 255);
    return levels;
}();

} // namespace

Texture::Texture(Bitmap image) {
    levels_.push_back(std::move(image));
    while (std::max(levels_.back().width, levels_.back().height) > 1)
        levels_.push_back(halved(levels_.back()));
}

std::size_t Texture::level_for(float uv_area) const {
    const float texels = uv_area * float(image().width) * float(image().height);
    return texels > 1 ? std::min(static_cast<std::size_t>(std::ilogb(std::min(texels, 1e30F)) / 2),
                                 levels_.size() - 1)
                      : 0;
}

Colour Texture::sample(Uv uv, std::array<Wrap, 2> wrap, std::size_t level) const {
    const Bitmap& map = levels_[level];
    constexpr float farthest = 1e4F;
    if (!(std::abs(uv[0]) + std::abs(uv[1]) < farthest)) uv = {};
    const float x = uv[0] * float(map.width) - 0.5F, y = uv[1] * float(map.height) - 0.5F;
    const float left = std::floor(x), top = std::floor(y);
    const auto texel_at = [](float at, std::uint32_t size, Wrap way) -> std::size_t {
        return at >= 0 && at < float(size) ? static_cast<std::uint32_t>(at) : wrapped_texel(at, size, way);
    };
    const std::array columns{texel_at(left, map.width, wrap[0]), texel_at(left + 1, map.width, wrap[0])},
        rows{texel_at(top, map.height, wrap[1]), texel_at(top + 1, map.height, wrap[1])};
    Colour sum{{}, 0};
    for (std::size_t corner = 0; corner < 4; ++corner) {
        const std::uint8_t* rgba = &map.rgba[4 * (rows[corner / 2] * map.width + columns[corner % 2])];
        const float share =
            (corner % 2 == 1 ? x - left : 1 - x + left) * (corner / 2 == 1 ? y - top : 1 - y + top);
        sum.rgb += Vec3{linear_levels[rgba[0]], linear_levels[rgba[1]], linear_levels[rgba[2]]} * share;
        sum.opacity += share * float(rgba[3]) / 255;
    }
    return sum;
}

} // namespace morphkit
