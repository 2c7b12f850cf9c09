#include <doctest/doctest.h>

#include <cmath>

#include "io/images/decode.hpp"
#include "io/images/encode.hpp"
#include "ops/compress/textures/level_search.hpp"
#include "ops/compress/textures/quality_search.hpp"
#include "ops/compress/textures/sample.hpp"

using namespace morphkit;

namespace {

/// Smooth on the left, and ever busier toward the right.
Bitmap rippled(std::uint32_t width, std::uint32_t height) {
    Bitmap bitmap{width, height};
    for (std::uint32_t y = 0; y < height; ++y)
        for (std::uint32_t x = 0; x < width; ++x) {
            const double ripple =
                30.0 * x / width * std::sin(x * 0.9 + std::sin(y * 0.05) * 9) * std::sin(y * 0.7);
            for (const double level :
                 {170 + ripple, 120 + ripple + 40 * std::sin(y * 0.02), 90 + ripple, 255.0})
                bitmap.rgba.push_back(static_cast<std::uint8_t>(level));
        }
    return bitmap;
}

Reading reading_of_all(const Bitmap& bitmap) {
    Reading reading{.gains = {1, 1, 1, 0}};
    for (std::uint32_t y = 0; y < bitmap.height; ++y)
        reading.area.push_back({y * bitmap.width, bitmap.width});
    return reading;
}

} // namespace

TEST_CASE("the search for a level ends on one that meets the bound, however wrong its guess and the curve") {
    constexpr Levels levels{100, [](int level) { return level / 20.0; }};
    for (const int least : {0, 3, 50, 100, 101})
        for (const double guess : {0.0, 2.5, 5.0})
            for (const bool is_cliff : {false, true}) {
                int lowest_met = 101, trials = 0;
                search_levels(levels, {guess}, 0.1, [&](int level) {
                    ++trials;
                    if (level >= least) lowest_met = std::min(lowest_met, level);
                    return LevelTrial{is_cliff ? (level >= least ? 1.0 : -1.0) : (level - least) / 5.0};
                });
                CHECK(lowest_met >= least);
                CHECK(lowest_met <= least + (is_cliff ? 4 : 2));
                CHECK(trials <= (is_cliff ? 20 : 4));
            }
}

TEST_CASE("a sample errs as the whole image does") {
    const Bitmap source = rippled(1024, 512);
    const std::array readings{reading_of_all(source)};
    const TextureSample sample = TextureSample::of(source, readings).value();
    CHECK(sample.source.rgba.size() < source.rgba.size() / 10);
    const YuvImage planes = to_yuv(source);
    for (const float quality : {30.0F, 80.0F}) {
        const auto decoded = [&](const YuvImage& image) {
            return decode_image(encode_lossy_webp(image, quality, Deblocking::off));
        };
        CHECK(std::abs(
                  texel_error(source, decoded(planes), readings).psnr_db.value() -
                  texel_error(sample.source, decoded(sample.cut(planes)), sample.readings).psnr_db.value()) <
              0.5);
    }
}

TEST_CASE("a sampled image comes near the bound from above") {
    const Bitmap source = rippled(700, 501);
    const std::array readings{reading_of_all(source)};
    for (const TextureFormat format : {TextureFormat::webp, TextureFormat::jpeg}) {
        const Bytes file =
            smallest_encoding(source, readings, {format}, source.rgba.size(), false).value().file;
        const double psnr_db = texel_error(source, decode_image(file), readings).psnr_db.value();
        CHECK(psnr_db >= 36);
        CHECK(psnr_db < 36.7);
    }
}

TEST_CASE("a WebP file that borrows its alpha is the same as one that does not, at any size") {
    for (const auto& [width, height] : {std::pair{1U, 1U}, {2U, 5U}, {37U, 18U}}) {
        Bitmap source = rippled(width, height);
        for (std::size_t at = 3; at < source.rgba.size(); at += 4)
            source.rgba[at] = static_cast<std::uint8_t>(at);
        const YuvImage planes = to_yuv(source);
        const Bitmap decoded =
            decode_image(encode_lossy_webp(planes, 99, Deblocking::off, encode_lossy_webp(planes, 10)));
        CHECK(decoded == decode_image(encode_lossy_webp(planes, 99, Deblocking::off)));
        for (std::size_t at = 0; at < source.rgba.size(); ++at)
            REQUIRE(std::abs(decoded.rgba[at] - source.rgba[at]) <= (at % 4 == 3 ? 0 : 4));
    }
}
