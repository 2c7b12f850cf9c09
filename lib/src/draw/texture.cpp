#include "draw/texture.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "io/images/encode.hpp"
#include "io/images/srgb.hpp"
#include "io/materials/texel_coverage.hpp"

namespace morphkit {
namespace {

Bitmap halved(const Bitmap& image) {
    Bitmap half{std::max(image.width / 2, 1U), std::max(image.height / 2, 1U)};
    half.rgba.resize(std::size_t{4} * half.width * half.height);
    const std::size_t across = image.width > 1 ? 4 : 0,
                      down = image.height > 1 ? std::size_t{4} * image.width : 0;
    for (std::size_t y = 0; y < half.height; ++y) {
        const std::uint8_t* from = &image.rgba[2 * y * down];
        std::uint8_t* to = &half.rgba[4 * y * half.width];
        for (const std::uint8_t* end = to + std::size_t{4} * half.width; to != end;
             to += 4, from += 2 * across) {
            // Two channels at a time, each with a byte to carry into.
            constexpr std::uint32_t even = 0x00FF00FF, twos = 0x00020002;
            std::uint32_t evens = twos, odds = twos;
            for (const std::size_t offset : {std::size_t{0}, across, down, down + across}) {
                std::uint32_t texel = 0;
                std::memcpy(&texel, from + offset, 4);
                evens += texel & even;
                odds += texel >> 8 & even;
            }
            const std::uint32_t mean = (evens >> 2 & even) | (odds >> 2 & even) << 8;
            std::memcpy(to, &mean, 4);
        }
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
    const Bitmap& full = levels_[0];
    if (is_opaque(full)) return;
    for (std::size_t block = 8; block < 2 * std::size_t{std::max({full.width, full.height, 8U})};
         block *= 2) {
        AlphaRanges ranges{block, (full.width + block - 1) / block};
        ranges.of_block.assign(ranges.columns * ((full.height + block - 1) / block), {255, 0});
        const auto widen = [&](std::size_t column, std::size_t row, std::uint8_t least, std::uint8_t most) {
            std::array<std::uint8_t, 2>& range = ranges.of_block[row * ranges.columns + column];
            range = {std::min(range[0], least), std::max(range[1], most)};
        };
        for (std::size_t y = 0; alpha_ranges_.empty() && y < full.height; ++y)
            for (std::size_t x = 0; x < full.width; ++x) {
                const std::uint8_t alpha = full.rgba[4 * (y * full.width + x) + 3];
                widen(x / 8, y / 8, alpha, alpha);
            }
        for (std::size_t i = 0; !alpha_ranges_.empty() && i < alpha_ranges_.back().of_block.size(); ++i) {
            const AlphaRanges& finer = alpha_ranges_.back();
            widen(i % finer.columns / 2, i / finer.columns / 2, finer.of_block[i][0], finer.of_block[i][1]);
        }
        alpha_ranges_.push_back(std::move(ranges));
    }
}

std::size_t Texture::level_for(float uv_area) const {
    const float texels = uv_area * float(image().width) * float(image().height);
    return texels > 1 ? std::min(static_cast<std::size_t>(std::ilogb(std::min(texels, 1e30F)) / 2),
                                 levels_.size() - 1)
                      : 0;
}

template <typename Visit>
inline void Texture::for_each_tap(Uv uv, std::array<Wrap, 2> wrap, std::size_t level, Visit visit) const {
    const Bitmap& map = levels_[level];
    constexpr float farthest = 1e4F;
    if (!(std::abs(uv[0]) + std::abs(uv[1]) < farthest)) uv = {};
    const float x = uv[0] * float(map.width) - 0.5F, y = uv[1] * float(map.height) - 0.5F;
    // Quicker than std::floor on processors that a portable build must allow for.
    const auto whole = [](float at) {
        return static_cast<int>(at) - (static_cast<float>(static_cast<int>(at)) > at ? 1 : 0);
    };
    const int column = whole(x), row = whole(y);
    const auto texel_at = [](int at, std::uint32_t size, Wrap way) -> std::size_t {
        return static_cast<std::uint32_t>(at) < size ? at : wrapped_texel(at, size, way);
    };
    const std::size_t first = 4 * texel_at(column, map.width, wrap[0]),
                      second = 4 * texel_at(column + 1, map.width, wrap[0]);
    const std::uint8_t *upper = &map.rgba[4 * texel_at(row, map.height, wrap[1]) * map.width],
                       *lower = &map.rgba[4 * texel_at(row + 1, map.height, wrap[1]) * map.width];
    const auto left = static_cast<float>(column), top = static_cast<float>(row);
    visit(upper + first, (1 - x + left) * (1 - y + top));
    visit(upper + second, (x - left) * (1 - y + top));
    visit(lower + first, (1 - x + left) * (y - top));
    visit(lower + second, (x - left) * (y - top));
}

Colour Texture::sample(Uv uv, std::array<Wrap, 2> wrap, std::size_t level) const {
    float red = 0, green = 0, blue = 0, opacity = 0;
    for_each_tap(uv, wrap, level, [&](const std::uint8_t* rgba, float share) {
        red += linear_levels[rgba[0]] * share;
        green += linear_levels[rgba[1]] * share;
        blue += linear_levels[rgba[2]] * share;
        opacity += share * float(rgba[3]);
    });
    return {{red, green, blue}, opacity / 255};
}

float Texture::opacity_at(Uv uv, std::array<Wrap, 2> wrap, std::size_t level) const {
    float opacity = 0;
    for_each_tap(uv, wrap, level,
                 [&](const std::uint8_t* rgba, float share) { opacity += share * float(rgba[3]); });
    return opacity / 255;
}

std::array<float, 2> Texture::opacity_range(Uv low, Uv high, std::size_t level) const {
    if (alpha_ranges_.empty()) return {1, 1};
    const std::array sizes{image().width, image().height};
    std::array<std::size_t, 2> first{}, last{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        // The filter reaches one and a half texels of the level, which an odd size shifts by up to one more.
        const auto size = float(sizes[axis]),
                   reach = float(std::size_t{std::has_single_bit(sizes[axis]) ? 3U : 5U} << level) / 2;
        const float from = low[axis] * size - reach, to = high[axis] * size + reach;
        const bool wraps = !(from >= 0 && to < size);
        first[axis] = wraps ? 0 : static_cast<std::size_t>(from);
        last[axis] = wraps ? sizes[axis] - 1 : static_cast<std::size_t>(to);
    }
    constexpr std::size_t blocks_across = 6;
    const AlphaRanges* ranges = alpha_ranges_.data();
    while (std::max(last[0] - first[0], last[1] - first[1]) > blocks_across * ranges->block) ++ranges;
    std::uint8_t least = 255, most = 0;
    for (std::size_t row = first[1] / ranges->block; row <= last[1] / ranges->block; ++row)
        for (std::size_t column = first[0] / ranges->block; column <= last[0] / ranges->block; ++column) {
            least = std::min(least, ranges->of_block[row * ranges->columns + column][0]);
            most = std::max(most, ranges->of_block[row * ranges->columns + column][1]);
        }
    return {float(least) / 255, float(most) / 255};
}

} // namespace morphkit
