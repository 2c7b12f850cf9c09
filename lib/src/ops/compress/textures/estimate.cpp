#include <algorithm>
#include <numeric>

#include "base/core/parallel.hpp"
#include "io/images/decode.hpp"
#include "io/images/image_info.hpp"
#include "morphkit/error.hpp"
#include "ops/compress/textures/quality_search.hpp"
#include "ops/compress/textures/textures.hpp"

namespace morphkit {
namespace {

/// One row of the codecs' blocks.
constexpr std::uint32_t band_rows = 16;

/// Keeps the middle band of every `period`.
void keep_bands(Bitmap& bitmap, std::vector<Reading>& readings, std::uint32_t period) {
    const std::uint32_t band_texels = band_rows * bitmap.width;
    const auto is_kept = [&](std::size_t texel) { return texel / band_texels % period == period / 2; };
    Bytes rgba;
    for (std::size_t at = 0; at < bitmap.rgba.size(); at += std::size_t{4} * bitmap.width)
        if (is_kept(at / 4))
            rgba.insert(rgba.end(), &bitmap.rgba[at], &bitmap.rgba[at] + std::size_t{4} * bitmap.width);
    bitmap = {bitmap.width, static_cast<std::uint32_t>(rgba.size() / 4 / bitmap.width), std::move(rgba)};
    const auto keep = [&](std::vector<TexelRun>& runs) {
        std::erase_if(runs, [&](TexelRun run) { return !is_kept(run.first); });
        for (TexelRun& run : runs)
            run.first = run.first / band_texels / period * band_texels + run.first % band_texels;
    };
    for (Reading& reading : readings) {
        keep(reading.area);
        std::ranges::for_each(reading.spots, keep);
    }
}

std::uint64_t saving_on(const Asset& asset, std::span<const TextureUse> uses, TextureFormat format) {
    const Bytes& file = asset.images[uses[0].image].bytes;
    Bitmap bitmap = decode_image(file);
    std::vector<Reading> readings = readings_of(asset, uses, bitmap.width, bitmap.height);
    const std::uint32_t rows = bitmap.height;
    constexpr std::uint32_t bands = 4;
    keep_bands(bitmap, readings, std::max(1U, rows / band_rows / bands));
    const std::optional<EncodedImage> sample =
        smallest_encoding(bitmap, readings, {format}, file.size() * bitmap.height / rows, is_lossy(file));
    return sample ? file.size() - sample->file.size() * rows / bitmap.height : 0;
}

} // namespace

TextureSaving estimate_texture_saving(const Asset& asset, const std::string& engine) {
    // Where there is WebP, JPEG seldom wins.
    const TextureFormat format = format_for(TextureFormat::automatic, engine) == TextureFormat::jpeg
                                     ? TextureFormat::jpeg
                                     : TextureFormat::webp;
    std::vector<std::vector<TextureUse>> uses(asset.images.size());
    for (const TextureUse& use : texture_uses(asset)) uses[use.image].push_back(use);
    std::erase_if(uses, [](const std::vector<TextureUse>& of_image) { return of_image.empty(); });
    const auto file_of = [&](const std::vector<TextureUse>& of_image) -> const Bytes& {
        return asset.images[of_image[0].image].bytes;
    };
    std::ranges::stable_sort(uses, std::greater<>(),
                             [&](const auto& of_image) { return file_of(of_image).size(); });

    // Under a second's work.
    std::uint64_t texels_left = 10'000'000;
    constexpr std::size_t most_images = 8;
    TextureSaving saving;
    std::vector<std::span<const TextureUse>> tried;
    for (const std::vector<TextureUse>& of_image : uses) {
        const std::optional<ImageInfo> info = image_info(file_of(of_image));
        if (!info || info->mime_type == "image/ktx2") continue;
        const std::uint64_t texels = std::uint64_t{info->width} * info->height;
        if (texels > texels_left || tried.size() == most_images) {
            ++saving.untried_images;
            continue;
        }
        texels_left -= texels;
        tried.emplace_back(of_image);
    }
    std::vector<std::uint64_t> savings(tried.size());
    parallel_for(tried.size(), [&](std::size_t i) {
        try {
            savings[i] = saving_on(asset, tried[i], format);
        } catch (const Error&) {
            savings[i] = 0; // A damaged image is no reason to withhold advice on the others.
        }
    });
    saving.bytes = std::accumulate(savings.begin(), savings.end(), std::uint64_t{0});
    return saving;
}

} // namespace morphkit
