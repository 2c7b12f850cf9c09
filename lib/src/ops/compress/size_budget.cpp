#include "ops/compress/size_budget.hpp"

#include <algorithm>
#include <utility>

#include "base/geometry/transform.hpp"
#include "ops/compress/encode.hpp"
#include "ops/compress/textures/textures.hpp"

namespace morphkit {
namespace {

/// For the face's images, and for the others. Each row is taken to cost as much as doubling the error of the
/// geometry.
constexpr std::pair<TextureCut, TextureCut> texture_cuts[] = {
    {{0, 0}, {0, 0}}, {{0, 0}, {3, 0}}, {{2, 0}, {3, 1}}, {{4, 0}, {4, 2}},
    {{3, 1}, {5, 2}}, {{4, 2}, {6, 3}}, {{6, 3}, {8, 4}},
};

/// Bisects the logarithm of the budget, down from that of an attempt that fits.
Attempt tightened(const Asset& asset, Attempt best, const EncodingOptions& options) {
    constexpr double widest_range = 1e-4, precision = 1.03;
    for (double too_tight_mm = best.budget_mm * widest_range; best.budget_mm > precision * too_tight_mm;) {
        Attempt next = attempt(asset, std::sqrt(too_tight_mm * best.budget_mm), options);
        if (next.glb.size() <= *options.max_size_bytes)
            best = std::move(next);
        else
            too_tight_mm = next.budget_mm;
    }
    return best;
}

struct Textured {
    Asset asset;
    std::vector<ImageReport> images;
};

Textured with_cut(const Asset& asset, std::size_t row, const EncodingOptions& options) {
    Textured cut{asset};
    cut.images = cut_textures(cut.asset, options.textures, options.engine, options.hints,
                              texture_cuts[row].first, texture_cuts[row].second);
    return cut;
}

} // namespace

Attempt attempt(Asset asset, double budget_mm, const EncodingOptions& options) {
    Bytes glb = encode_within(asset, budget_mm / mm_per_metre, options);
    return {budget_mm, std::move(asset), std::move(glb)};
}

Attempt fit_size(const Asset& asset, double usual_mm, double loosest_mm, EncodingOptions options) {
    if (TextureFormat& format = options.textures.format; format == TextureFormat::if_needed) {
        format = TextureFormat::keep;
        if (!asset.images.empty() &&
            attempt(with_cut(asset, 0, options).asset, std::min(usual_mm, loosest_mm), options).glb.size() >
                *options.max_size_bytes)
            format = TextureFormat::automatic;
    }
    const bool trades_textures = options.textures.format != TextureFormat::keep && !asset.images.empty();
    std::size_t next_row = trades_textures ? 1 : std::size(texture_cuts);
    Textured textured = with_cut(asset, 0, options);
    std::optional<Textured> cut_further;
    Attempt best =
        attempt(textured.asset, trades_textures ? std::min(usual_mm, loosest_mm) : loosest_mm, options);
    // Each turn takes the step that saves more.
    while (best.glb.size() > *options.max_size_bytes) {
        if (!cut_further && next_row < std::size(texture_cuts))
            cut_further = with_cut(asset, next_row++, options);
        std::optional<Attempt> by_geometry, by_textures;
        if (best.budget_mm < loosest_mm)
            by_geometry = attempt(textured.asset, std::min(2 * best.budget_mm, loosest_mm), options);
        if (cut_further) by_textures = attempt(cut_further->asset, best.budget_mm, options);
        if (by_textures && (!by_geometry || by_textures->glb.size() <= by_geometry->glb.size())) {
            best = std::move(*by_textures);
            textured = *std::exchange(cut_further, std::nullopt);
        } else if (by_geometry) {
            best = std::move(*by_geometry);
        } else {
            break;
        }
    }
    if (best.glb.size() <= *options.max_size_bytes)
        best = tightened(textured.asset, std::move(best), options);
    best.images = std::move(textured.images);
    return best;
}

} // namespace morphkit
