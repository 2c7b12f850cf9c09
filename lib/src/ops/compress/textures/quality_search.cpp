#include "ops/compress/textures/quality_search.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include <webp/encode.h>

#include "io/images/decode.hpp"
#include "io/images/encode.hpp"
#include "ops/compress/textures/basisu.hpp"
#include "ops/compress/textures/unused_texels.hpp"

namespace morphkit {
namespace {

constexpr double face_margin_db = 1;

class QualitySearch {
public:
    QualitySearch(const Bitmap& source, std::span<const Reading> readings, const TextureOptions& options,
                  std::uint64_t bytes_to_beat)
        : source_(source), readings_(readings), options_(options), bytes_to_beat_(bytes_to_beat) {}

    /// Keeps it if it is the best so far. Returns whether it is within the bounds.
    bool offer(EncodedImage image) {
        const TexelError error = texel_error(source_, image.decoded, readings_);
        const bool is_within =
            error.keeps_coverage && (!error.psnr_db || *error.psnr_db >= options_.min_psnr_db) &&
            (!error.face_psnr_db || *error.face_psnr_db >= options_.min_psnr_db + face_margin_db) &&
            (!error.normal_deg || *error.normal_deg <= options_.max_normal_error_deg);
        if (is_within && image.file.size() < bytes_to_beat_) {
            bytes_to_beat_ = image.file.size();
            best = std::move(image);
        }
        return is_within;
    }

    /// Bisects the qualities that are multiples of `step`.
    void bisect(int step, const std::function<Bytes(int)>& encode) {
        for (int too_low = -1, high_enough = 100 / step + 1; high_enough - too_low > 1;) {
            const int middle = (too_low + high_enough) / 2;
            Bytes file = encode(middle * step);
            if (file.size() >= bytes_to_beat_) {
                high_enough = middle;
                continue;
            }
            Bitmap decoded = decode_image(file);
            (offer({std::move(file), std::move(decoded)}) ? high_enough : too_low) = middle;
        }
    }

    std::optional<EncodedImage> best;

private:
    const Bitmap& source_;
    std::span<const Reading> readings_;
    const TextureOptions& options_;
    std::uint64_t bytes_to_beat_;
};

bool has_clear_texels(const Bitmap& bitmap) {
    for (std::size_t at = 3; at < bitmap.rgba.size(); at += 4)
        if (bitmap.rgba[at] != 255) return true;
    return false;
}

/// A codec has one quality for a whole image. So the image is first stored as coarsely as the rest of it
/// allows, and the source is put back where that harms the face. What was coarse stays cheap when the whole
/// is then stored finely.
Bitmap coarse_beside_face(const Bitmap& source, const Bitmap& filled, std::span<const Reading> readings,
                          TextureOptions options) {
    constexpr std::uint32_t macroblock = 16;
    constexpr double second_loss_db = 1, safe_margin_db = 4;
    std::vector<Reading> faceless(readings.begin(), readings.end());
    for (Reading& reading : faceless) reading.face_blocks.clear();
    const double safe_db = options.min_psnr_db + face_margin_db + safe_margin_db;
    options.min_psnr_db += second_loss_db;
    QualitySearch search(source, faceless, options, ~std::uint64_t{0});
    search.bisect(6, lossy_webp_encoder(filled));
    if (!search.best) return filled;
    Bitmap mixed = std::move(search.best->decoded);
    std::set<std::pair<std::uint32_t, std::uint32_t>> harmed;
    for (const Reading& reading : readings)
        for (const std::vector<TexelRun>& block : reading.face_blocks)
            if (block_psnr_db(source, mixed, reading, block) < safe_db)
                for (const TexelRun run : block)
                    harmed.emplace(run.first % source.width / macroblock,
                                   run.first / source.width / macroblock);
    for (const auto& [column, row] : harmed)
        for (std::size_t y = row * macroblock; y < std::min((row + 1) * macroblock, source.height); ++y) {
            const std::size_t at = 4 * (y * source.width + column * macroblock);
            std::copy_n(&filled.rgba[at], 4 * std::min(macroblock, source.width - column * macroblock),
                        &mixed.rgba[at]);
        }
    return mixed;
}

} // namespace

std::optional<EncodedImage> smallest_encoding(const Bitmap& source, std::span<const Reading> readings,
                                              const TextureOptions& options, std::uint64_t bytes_to_beat) {
    using enum TextureFormat;
    const TextureFormat format = options.format;
    QualitySearch search(source, readings, options, bytes_to_beat);
    Bitmap filled = with_unused_filled(source, readings);
    if (format == ktx2) {
        const bool is_srgb = std::ranges::all_of(readings, &Reading::is_colour);
        for (const BasisMode mode : {BasisMode::etc1s, BasisMode::uastc}) {
            auto [file, decoded] = encode_ktx2(filled, mode, is_srgb);
            if (search.offer({std::move(file), std::move(decoded)})) break;
        }
        return search.best;
    }
    round_alpha(filled, readings, options.min_psnr_db);
    const bool may_be_webp = (format == webp || format == automatic) &&
                             std::max(source.width, source.height) <= WEBP_MAX_DIMENSION;
    if (may_be_webp) search.bisect(2, lossy_webp_encoder(filled));
    if (may_be_webp &&
        std::ranges::any_of(readings, [](const Reading& reading) { return !reading.face_blocks.empty(); }))
        search.bisect(2, lossy_webp_encoder(coarse_beside_face(source, filled, readings, options)));
    if ((format == jpeg || format == automatic) && !has_clear_texels(filled))
        for (const bool subsamples : {false, true})
            if (!subsamples || !may_be_webp)
                search.bisect(1, [&](int quality) { return encode_jpeg(filled, quality, subsamples); });
    // Only flat artwork, which was small to begin with, does better without loss.
    constexpr std::uint64_t most_gain_without_loss = 3;
    if (search.best && bytes_to_beat / most_gain_without_loss > search.best->file.size()) return search.best;
    if (search.best && bytes_to_beat > std::uint64_t{source.width} * source.height / 4) return search.best;
    if (may_be_webp)
        search.bisect(20, [&](int quality) { return encode_lossless_webp(filled, quality); });
    else
        search.offer({encode_png(filled, PngEffort::small), filled});
    return search.best;
}

} // namespace morphkit
