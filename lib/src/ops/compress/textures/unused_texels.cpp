// The fill is the pull-push of Gortler, Grzeszczuk, Szeliski and Cohen, "The Lumigraph", 1996.
#include "ops/compress/textures/unused_texels.hpp"

#include <algorithm>

namespace morphkit {
namespace {

/// Sets the channels from `first` up to `end` in each texel that is not known.
void pull_push(Bitmap& bitmap, const Bytes& is_known, std::size_t first, std::size_t end) {
    const std::size_t width = bitmap.width, height = bitmap.height;
    if (width * height == 1 || std::ranges::find(is_known, 0) == is_known.end()) return;
    Bitmap half{(bitmap.width + 1) / 2, (bitmap.height + 1) / 2};
    Bytes half_known(std::size_t{half.width} * half.height);
    half.rgba.resize(4 * half_known.size());
    for (std::size_t y = 0; y < half.height; ++y)
        for (std::size_t x = 0; x < half.width; ++x) {
            std::array<int, 4> sum{};
            int count = 0;
            for (std::size_t corner = 0; corner < 4; ++corner) {
                const std::size_t texel = std::min(2 * y + corner / 2, height - 1) * width +
                                          std::min(2 * x + corner % 2, width - 1);
                if (is_known[texel] == 0) continue;
                ++count;
                for (std::size_t k = first; k < end; ++k) sum[k] += bitmap.rgba[4 * texel + k];
            }
            half_known[y * half.width + x] = count > 0 ? 1 : 0;
            for (std::size_t k = first; count > 0 && k < end; ++k)
                half.rgba[4 * (y * half.width + x) + k] =
                    static_cast<std::uint8_t>((sum[k] + count / 2) / count);
        }
    pull_push(half, half_known, first, end);
    const auto other_parent = [](std::size_t at, std::size_t size) {
        return at % 2 == 1 ? std::min(at / 2 + 1, size - 1) : std::max<std::size_t>(at / 2, 1) - 1;
    };
    for (std::size_t y = 0; y < height; ++y) {
        const std::uint8_t *own_row = &half.rgba[4 * (y / 2) * half.width],
                           *next_row = &half.rgba[4 * other_parent(y, half.height) * half.width];
        for (std::size_t x = 0; x < width; ++x) {
            if (is_known[y * width + x] != 0) continue;
            const std::size_t own = 4 * (x / 2), next = 4 * other_parent(x, half.width);
            for (std::size_t k = first; k < end; ++k)
                bitmap.rgba[4 * (y * width + x) + k] =
                    static_cast<std::uint8_t>((9 * own_row[own + k] + 3 * own_row[next + k] +
                                               3 * next_row[own + k] + next_row[next + k] + 8) /
                                              16);
        }
    }
}

} // namespace

Bitmap with_unused_filled(Bitmap bitmap, std::span<const Reading> readings) {
    std::array<bool, 4> is_read{};
    Bytes has_colour(bitmap.rgba.size() / 4), has_alpha(has_colour.size());
    for (const Reading& reading : readings) {
        for (std::size_t k = 0; k < 4; ++k) is_read[k] |= reading.gains[k] > 0;
        for (const TexelRun run : reading.area)
            for (std::size_t texel = run.first; texel < run.first + run.count; ++texel) {
                if (reading.visibility(bitmap.rgba[4 * texel + 3]) > 0) has_colour[texel] = 1;
                if (reading.gains[3] > 0) has_alpha[texel] = 1;
            }
    }
    // Grey costs a codec nothing for chroma.
    const std::size_t model = is_read[1] ? 1 : is_read[0] ? 0 : 2;
    bool is_opaque = true;
    for (std::size_t texel = 0; texel < has_colour.size(); ++texel) {
        std::uint8_t* rgba = &bitmap.rgba[4 * texel];
        for (std::size_t k = 0; k < 3; ++k)
            if (!is_read[k]) rgba[k] = rgba[model];
        is_opaque &= has_alpha[texel] == 0 || rgba[3] == 255;
    }
    pull_push(bitmap, has_colour, 0, 3);
    for (std::size_t texel = 0; texel < has_alpha.size(); ++texel)
        bitmap.rgba[4 * texel + 3] |= is_opaque ? 255 : 0;
    if (is_opaque) return bitmap;
    // Alpha is stored without loss, where a ramp costs more than an edge.
    pull_push(bitmap, has_alpha, 3, 4);
    for (std::size_t texel = 0; texel < has_alpha.size(); ++texel)
        if (std::uint8_t& alpha = bitmap.rgba[4 * texel + 3]; has_alpha[texel] == 0)
            alpha = alpha < 128 ? 0 : 255;
    return bitmap;
}

void round_alpha(Bitmap& bitmap, std::span<const Reading> readings, double psnr_db) {
    if (std::ranges::any_of(readings, &Reading::needs_exact_alpha)) return;
    // No error is above half a step, so the bound holds whatever the texels are.
    const double step = 255 / std::ceil(std::pow(10, psnr_db / 20) / 2 * 1.1);
    std::vector<int> thresholds{128};
    for (const Reading& reading : readings)
        if (reading.least_shown) thresholds.push_back(*reading.least_shown);
    std::array<std::uint8_t, 256> rounded{};
    for (int alpha = 0; alpha < 256; ++alpha) {
        auto level = static_cast<int>(std::lround(std::round(alpha / step) * step));
        for (const int threshold : thresholds)
            level = alpha < threshold ? std::min(level, threshold - 1) : std::max(level, threshold);
        rounded[alpha] = static_cast<std::uint8_t>(level);
    }
    for (std::size_t at = 3; at < bitmap.rgba.size(); at += 4) bitmap.rgba[at] = rounded[bitmap.rgba[at]];
}

} // namespace morphkit
