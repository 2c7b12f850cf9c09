#include "ops/compress/textures/quality_search.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include <webp/encode.h>

#include "io/images/decode.hpp"
#include "io/images/encode.hpp"
#include "ops/compress/textures/basisu.hpp"
#include "ops/compress/textures/level_search.hpp"
#include "ops/compress/textures/sample.hpp"
#include "ops/compress/textures/unused_texels.hpp"

namespace morphkit {
namespace {

constexpr double face_margin_db = 1;

/// In octaves of the quantizer's step, of which a tenth is about 6% of the bytes. Half of that is lost on
/// average.
constexpr double whole_slack = 0.1, coarse_slack = 0.3;

// A level is 127 less VP8's quantizer index. The step grows by one for each index, and faster from 57 on.
constexpr Levels webp_levels{127, [](int level) {
                                 const double index = 127 - level, beyond = std::max(index - 57, 0.0);
                                 return -std::log2(4 + index + 0.031 * beyond * beyond);
                             }};

/// The quality that libwebp turns into that level.
float webp_quality(int level) {
    const double cube = std::pow(std::max(level - 0.5, 0.0) / 127, 3);
    return static_cast<float>(cube < 0.5 ? 150 * cube : 50 * (cube + 1));
}

constexpr Levels jpeg_levels{100, [](int quality) {
                                 return -std::log2(
                                     4 + (quality < 50 ? 5000 / (quality + 0.5) : 200.0 - 2 * quality));
                             }};

/// How much each channel's error counts. That of a normal's depth hardly turns it.
std::array<float, 3> channel_weights(std::span<const Reading> readings) {
    constexpr float least = 1e-3F, of_depth = 0.1F;
    std::array<float, 3> weights{least, least, least};
    for (const Reading& reading : readings)
        for (std::size_t k = 0; k < 3; ++k)
            weights[k] = std::max(weights[k], reading.is_normal && k == 2
                                                  ? of_depth
                                                  : std::min(reading.gains[k] * reading.gains[k], 1.0F));
    return weights;
}

/// The bounds that a search holds a file to.
struct Goal {
    double psnr_db, normal_deg;
    std::optional<double> face_psnr_db;

    /// By how much the nearest is met.
    double margin_db(const TexelError& error) const {
        constexpr double far = 30;
        double margin = error.keeps_coverage ? far : -far;
        if (error.psnr_db) margin = std::min(margin, *error.psnr_db - psnr_db);
        if (error.face_psnr_db && face_psnr_db)
            margin = std::min(margin, *error.face_psnr_db - *face_psnr_db);
        if (error.normal_deg > 0.0)
            margin = std::min(margin, 20 * std::log10(normal_deg / *error.normal_deg));
        return std::max(margin, -far);
    }
};

/// What the sample says of a codec.
struct Forecast {
    LevelGuess guess;
    // The last trial, which is near the guess.
    int level = 0;
    double margin_db = 0, bytes = 0;
    bool is_hopeless = false;
    Deblocking deblocking = Deblocking::off;
    bool may_blur = false; ///< The whole must show whether that deblocking helps.
};

class QualitySearch {
public:
    QualitySearch(const Bitmap& source, const Bitmap& filled, std::span<const Reading> readings,
                  const TextureOptions& options, std::uint64_t bytes_to_beat)
        : source_(source), filled_(filled),
          readings_(readings), goal_{options.min_psnr_db, options.max_normal_error_deg,
                                     options.min_psnr_db + face_margin_db},
          bytes_to_beat_(bytes_to_beat), sample_(TextureSample::of(source, readings)) {
        if (!sample_) return;
        filled_sample_ = sample_->cut(filled);
        // Busy tiles are taken more often, so until a whole file tells, this guesses low.
        whole_per_sample_ = 0.4 / sample_->share;
    }

    /// Keeps it if it is the best so far.
    LevelTrial offer(Bytes file, const Bitmap& decoded) {
        const TexelError error = texel_error(source_, decoded, readings_);
        const LevelTrial trial{goal_.margin_db(error), double(file.size()) / double(bytes_to_beat_)};
        if (trial.margin_db < 0 || file.size() >= bytes_to_beat_) return trial;
        bytes_to_beat_ = file.size();
        best = {std::move(file), error};
        return trial;
    }

    void try_ktx2() {
        const bool is_srgb = std::ranges::all_of(readings_, &Reading::is_colour);
        for (const BasisMode mode : {BasisMode::etc1s, BasisMode::uastc}) {
            // The same codebook serves a sample better than the whole, so a miss there is a sure one.
            constexpr double clear_miss_db = -0.5;
            if (mode == BasisMode::etc1s && sample_ &&
                sample_margin(encode_ktx2(filled_sample_, mode, is_srgb).decoded, goal_) < clear_miss_db)
                continue;
            Ktx2Image image = encode_ktx2(filled_, mode, is_srgb);
            offer(std::move(image.file), image.decoded);
            if (!best) continue;
            best->decoded = std::move(image.decoded);
            return;
        }
    }

    void try_lossy_webp() {
        const YuvImage plain = to_yuv(filled_, channel_weights(readings_));
        const Forecast fine = forecast_webp(plain, goal_, {usual_webp_octaves});
        if (std::ranges::all_of(readings_,
                                [](const Reading& reading) { return reading.face_blocks.empty(); })) {
            search_webp(plain, fine);
            return;
        }
        constexpr double second_loss_db = 1, worthwhile_octaves = 0.5;
        const Goal beside_face{goal_.psnr_db + second_loss_db, goal_.normal_deg};
        const Forecast coarse = forecast_webp(plain, beside_face, fine.guess);
        const auto is_worthwhile = [&](LevelGuess to) {
            return !sample_ || to.octaves - coarse.guess.octaves > worthwhile_octaves;
        };
        const bool is_plain_first = !is_worthwhile(fine.guess);
        if (is_plain_first && !is_worthwhile(search_webp(plain, fine))) return;
        if (const std::optional<YuvImage> mixed = coarse_beside_face(plain, beside_face, coarse)) {
            const double ratio = whole_per_sample_;
            search_webp(*mixed, forecast_webp(*mixed, goal_, fine.guess));
            whole_per_sample_ = ratio;
        }
        if (!is_plain_first) search_webp(plain, fine);
    }

    void try_jpeg(bool subsamples) {
        const Encode encode = [&](int quality) { return encode_jpeg(filled_sample_, quality, subsamples); };
        search_whole(jpeg_levels,
                     forecast_of(jpeg_levels, encode, goal_, {jpeg_levels.octaves(usual_jpeg_quality)}),
                     [&](int quality) {
                         const Bytes file = encode_jpeg(filled_, quality, subsamples);
                         return offer(file, decode_image(file));
                     });
    }

    /// What the sample's own PNG file would come to for the whole image. Zero if there is no sample.
    double png_forecast() const {
        return sample_ ? double(encode_png(filled_sample_).size()) / sample_->share : 0;
    }

    /// A whole file may be as little as `least_share` of what the sample suggests.
    void try_lossless_webp(double least_share) {
        constexpr int step = 20, exact = 100;
        constexpr double near_miss_db = -1;
        int quality = 0;
        for (; sample_; quality += step) {
            const Bytes file = encode_lossless_webp(filled_sample_, quality);
            if (least_share * double(file.size()) / sample_->share > double(bytes_to_beat_)) return;
            if (quality == exact || sample_margin(decode_image(file), goal_) > near_miss_db) break;
        }
        for (; quality <= exact; quality += step) {
            const Bytes file = encode_lossless_webp(filled_, quality);
            if (file.size() >= bytes_to_beat_ || offer(file, decode_image(file)).margin_db >= 0) return;
        }
    }

    std::uint64_t bytes_to_beat() const { return bytes_to_beat_; }

    std::optional<EncodedImage> best;

private:
    using Encode = std::function<Bytes(int level)>;
    static constexpr double usual_webp_octaves = -5.3;
    static constexpr int usual_jpeg_quality = 55;

    double sample_margin(const Bitmap& decoded, const Goal& goal) const {
        return goal.margin_db(texel_error(sample_->source, decoded, sample_->readings));
    }

    /// For a sample's file, which has no alpha.
    double sample_margin(const Bytes& file, const Goal& goal) const {
        Bitmap decoded = decode_image(file);
        for (std::size_t at = 3; at < decoded.rgba.size(); at += 4)
            decoded.rgba[at] = filled_sample_.rgba[at];
        return sample_margin(decoded, goal);
    }

    Forecast forecast_of(const Levels& levels, const Encode& encode, const Goal& goal,
                         LevelGuess start) const {
        constexpr double hopeless_db = -1.5, header_bytes = 300;
        Forecast forecast{start};
        if (!sample_) return forecast;
        forecast.guess = estimate_level(levels, start, [&](int level) {
            const Bytes file = encode(level);
            forecast.level = level;
            forecast.margin_db = sample_margin(file, goal);
            forecast.bytes = std::max(double(file.size()) - header_bytes, double(file.size()) / 2);
            return forecast.margin_db;
        });
        forecast.is_hopeless = forecast.level == levels.top && forecast.margin_db < hopeless_db;
        return forecast;
    }

    Forecast forecast_webp(const YuvImage& image, const Goal& goal, LevelGuess start) const {
        if (!sample_) return {.guess = start, .deblocking = Deblocking::light, .may_blur = true};
        const YuvImage mosaic = sample_->cut(image);
        const auto encode = [&](int level, Deblocking deblocking = Deblocking::off) {
            return encode_lossy_webp(mosaic, webp_quality(level), deblocking);
        };
        Forecast forecast = forecast_of(webp_levels, encode, goal, start);
        constexpr int first_light_level = 82, first_unfiltered_level = 106;
        if (forecast.level >= first_unfiltered_level) return forecast;
        forecast.deblocking = forecast.level < first_light_level ? Deblocking::strong : Deblocking::light;
        // The seams of a mosaic make the encoder filter harder, so a gain there counts and a loss does not.
        const double gain_db =
            sample_margin(encode(forecast.level, forecast.deblocking), goal) - forecast.margin_db;
        forecast.guess.octaves -= std::max(gain_db, 0.0) / forecast.guess.db_per_octave;
        forecast.may_blur = gain_db < 0;
        return forecast;
    }

    LevelGuess search_whole(const Levels& levels, const Forecast& forecast,
                            const std::function<LevelTrial(int)>& try_level) {
        constexpr double trusted_share = 0.85;
        if (forecast.is_hopeless ||
            trusted_share * forecast.bytes * whole_per_sample_ > double(bytes_to_beat_))
            return forecast.guess;
        const std::uint64_t before = bytes_to_beat_;
        const LevelGuess found = search_levels(levels, forecast.guess, whole_slack, try_level);
        if (sample_ && bytes_to_beat_ < before) whole_per_sample_ = double(bytes_to_beat_) / forecast.bytes;
        return found;
    }

    const Bytes& encode_webp(const YuvImage& image, int level, Deblocking deblocking) {
        return last_webp_ = encode_lossy_webp(image, webp_quality(level), deblocking, last_webp_);
    }

    LevelGuess search_webp(const YuvImage& image, Forecast forecast) {
        // Deblocking comes after all else, so one file shows the result both with it and without.
        std::optional<double> unfiltered_octaves;
        const LevelGuess found = search_whole(webp_levels, forecast, [&](int level) {
            const Bytes& file = encode_webp(image, level, forecast.deblocking);
            const LevelTrial trial = offer(file, decode_image(file));
            if (!std::exchange(forecast.may_blur, false)) return trial;
            const double margin_db =
                goal_.margin_db(texel_error(source_, decode_webp_unfiltered(file), readings_));
            if (constexpr double worthwhile_db = 0.1; margin_db < trial.margin_db + worthwhile_db)
                return trial;
            unfiltered_octaves = webp_levels.octaves(level) - margin_db / forecast.guess.db_per_octave;
            return LevelTrial{.ends_search = true};
        });
        if (!unfiltered_octaves) return found;
        forecast.guess.octaves = *unfiltered_octaves;
        forecast.deblocking = Deblocking::off;
        forecast.bytes = std::min(forecast.bytes, double(bytes_to_beat_) / whole_per_sample_);
        return search_webp(image, forecast);
    }

    /// A codec has one quality for a whole image. So the image is first stored as coarsely as the rest of it
    /// allows, and the source is put back where that harms the face. What was coarse stays cheap when the
    /// whole is then stored finely.
    std::optional<YuvImage> coarse_beside_face(const YuvImage& plain, const Goal& goal,
                                               const Forecast& forecast) {
        constexpr std::uint32_t macroblock = 16;
        constexpr double safe_margin_db = 4;
        Bitmap mixed;
        search_levels(webp_levels, forecast.guess, coarse_slack, [&](int level) {
            const Bytes& file = encode_webp(plain, level, forecast.deblocking);
            Bitmap decoded = decode_image(file);
            const double margin = goal.margin_db(texel_error(source_, decoded, readings_));
            if (margin >= 0) mixed = std::move(decoded);
            if (sample_) whole_per_sample_ = 0.8 * double(file.size()) / forecast.bytes;
            return LevelTrial{margin};
        });
        if (mixed.rgba.empty()) return std::nullopt;
        const std::uint32_t width = source_.width;
        std::set<std::pair<std::uint32_t, std::uint32_t>> harmed;
        for (const Reading& reading : readings_)
            for (const std::vector<TexelRun>& block : reading.face_blocks)
                if (block_psnr_db(source_, mixed, reading, block) < *goal_.face_psnr_db + safe_margin_db)
                    for (const TexelRun run : block)
                        harmed.emplace(run.first % width / macroblock, run.first / width / macroblock);
        for (const auto& [column, row] : harmed)
            for (std::size_t y = row * macroblock; y < std::min((row + 1) * macroblock, source_.height);
                 ++y) {
                const std::size_t at = 4 * (y * width + column * macroblock);
                std::copy_n(&filled_.rgba[at], 4 * std::min(macroblock, width - column * macroblock),
                            &mixed.rgba[at]);
            }
        return to_yuv(mixed, channel_weights(readings_));
    }

    const Bitmap &source_, &filled_;
    std::span<const Reading> readings_;
    Goal goal_;
    std::uint64_t bytes_to_beat_;
    std::optional<TextureSample> sample_;
    Bitmap filled_sample_;
    double whole_per_sample_ = 1; ///< Of their files' sizes.
    Bytes last_webp_;
};

} // namespace

bool is_lossy(ByteView file) {
    const std::string_view start = as_text(file).substr(0, 64);
    return start.starts_with("\xFF\xD8") ||
           (start.starts_with("RIFF") && start.find("VP8L") == std::string_view::npos);
}

std::optional<EncodedImage> smallest_encoding(const Bitmap& source, std::span<const Reading> readings,
                                              const TextureOptions& options, std::uint64_t bytes_to_beat,
                                              bool was_lossy) {
    using enum TextureFormat;
    const TextureFormat format = options.format;
    Bitmap filled = with_unused_filled(source, readings);
    if (format != ktx2) round_alpha(filled, readings, options.min_psnr_db);
    QualitySearch search(source, filled, readings, options, bytes_to_beat);
    if (format == ktx2) {
        search.try_ktx2();
        return std::move(search.best);
    }
    const bool may_be_webp = (format == webp || format == automatic) &&
                             std::max(source.width, source.height) <= WEBP_MAX_DIMENSION;
    if (may_be_webp) search.try_lossy_webp();
    if ((format == jpeg || format == automatic) && is_opaque(filled))
        for (const bool subsamples : {false, true})
            if (!subsamples || !may_be_webp) search.try_jpeg(subsamples);
    // Only flat artwork, which was small to begin with, does better without loss.
    constexpr std::uint64_t most_gain_without_loss = 3;
    if (search.best && (bytes_to_beat / most_gain_without_loss > search.best->file.size() ||
                        bytes_to_beat > std::uint64_t{source.width} * source.height / 4))
        return std::move(search.best);
    // Rounding, and matches across the whole image, may gain this much on a sample. A lossless source that is
    // smaller still repeats itself more than a sample can show.
    constexpr double most_gain_on_png = 6, most_gain_on_webp = 2.5;
    const double png_bytes = search.png_forecast(),
                 repetition = was_lossy ? 1 : std::min(1.0, double(bytes_to_beat) / std::max(png_bytes, 1.0));
    if (was_lossy && png_bytes / most_gain_on_png > double(search.bytes_to_beat()))
        return std::move(search.best);
    if (may_be_webp)
        search.try_lossless_webp(repetition / most_gain_on_webp);
    else
        search.offer(encode_png(filled, PngEffort::small), filled);
    return std::move(search.best);
}

} // namespace morphkit
