// Systematic sampling with unequal probabilities: Madow 1949, "On the theory of systematic sampling, II".
#include "ops/compress/textures/sample.hpp"

#include <algorithm>
#include <numeric>

namespace morphkit {
namespace {

/// Two of the codecs' macroblocks across.
constexpr std::uint32_t tile_side = 32, mosaic_columns = 8;
constexpr std::uint32_t no_tile = ~0U;

/// The whole tiles of an image.
struct Tiling {
    std::uint32_t width, columns, rows;

    std::size_t size() const { return std::size_t{columns} * rows; }

    /// Calls `visit(tile, x, y, count)` for each piece of a run, with its place inside the tile.
    template <typename Visit>
    void for_each_piece(std::span<const TexelRun> runs, Visit visit) const {
        for (const TexelRun run : runs) {
            const std::uint32_t y = run.first / width, first = run.first % width,
                                end = y / tile_side < rows ? std::min(first + run.count, columns * tile_side)
                                                           : 0;
            for (std::uint32_t x = first, count = 0; x < end; x += count) {
                count = std::min(end - x, tile_side - x % tile_side);
                visit(y / tile_side * columns + x / tile_side, x % tile_side, y % tile_side, count);
            }
        }
    }
};

/// How much a texel differs from those before it and above it. Errors are greatest where this is.
int contrast_at(const Bitmap& bitmap, std::size_t texel) {
    if (texel < bitmap.width) return 0;
    const std::uint8_t *own = &bitmap.rgba[4 * texel], *before = own - 4,
                       *above = own - std::size_t{4} * bitmap.width;
    int sum = 0;
    for (std::size_t k = 0; k < 3; ++k) sum += std::abs(own[k] - before[k]) + std::abs(own[k] - above[k]);
    return sum;
}

/// Adds `total` to `shares`, spread as the runs are.
void spread(const Tiling& tiling, std::span<const TexelRun> runs, double total, std::vector<double>& shares) {
    double texels = 0;
    for (const TexelRun run : runs) texels += run.count;
    tiling.for_each_piece(runs,
                          [&, each = total / texels](std::size_t tile, auto, auto, std::uint32_t count) {
                              shares[tile] += each * count;
                          });
}

/// The face is judged by its worst blocks, so those of the most contrast get `total`.
void spread_over_face(const Tiling& tiling, const Bitmap& source, const Reading& reading, double total,
                      std::vector<double>& shares) {
    constexpr std::size_t one_in = 25, texels_apart = 4;
    std::vector<std::pair<int, std::size_t>> contrasts;
    for (const std::vector<TexelRun>& block : reading.face_blocks) {
        int sum = 0;
        for (std::size_t i = 0; i < block.size(); i += texels_apart)
            sum += contrast_at(source, block[i].first);
        contrasts.emplace_back(-sum, contrasts.size());
    }
    std::ranges::sort(contrasts);
    contrasts.resize((contrasts.size() + one_in - 1) / one_in);
    for (const auto& [contrast, block] : contrasts)
        spread(tiling, reading.face_blocks[block], total / double(contrasts.size()), shares);
}

/// For each tile, the chance that it is taken. Each bound has its say, so that small parts are not missed.
std::vector<double> chances_of(const Tiling& tiling, const Bitmap& source,
                               std::span<const Reading> readings) {
    constexpr double tiles_for_one = 16, fewest = 28, most = 400;
    std::vector<double> chances(tiling.size());
    for (const Reading& reading : readings)
        spread(tiling, reading.area, 0.6 / double(readings.size()), chances);
    const auto used = double(std::ranges::count_if(chances, [](double chance) { return chance > 0; }));
    for (const Reading& reading : readings) {
        for (const std::vector<TexelRun>& spots : reading.spots)
            spread(tiling, spots, 0.4 / double(readings.size() * reading.spots.size()), chances);
        spread_over_face(tiling, source, reading, 0.8 / double(readings.size()), chances);
    }
    for (double& chance : chances)
        chance = std::min(chance * std::clamp(used / tiles_for_one, fewest, most), 1.0);
    return chances;
}

/// From the flattest to the busiest, so that a sample has its due of each.
std::vector<std::uint32_t> by_contrast(const Tiling& tiling, const Bitmap& source) {
    constexpr std::uint32_t texels_apart = 5;
    std::vector<int> contrasts(tiling.size());
    for (std::size_t y = 0; y < std::size_t{tiling.rows} * tile_side; y += texels_apart)
        for (std::size_t x = 0; x < std::size_t{tiling.columns} * tile_side; x += texels_apart)
            contrasts[y / tile_side * tiling.columns + x / tile_side] +=
                contrast_at(source, y * source.width + x);
    std::vector<std::uint32_t> order(tiling.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t tile) { return contrasts[tile]; });
    return order;
}

} // namespace

std::optional<TextureSample> TextureSample::of(const Bitmap& source, std::span<const Reading> readings) {
    const Tiling tiling{source.width, source.width / tile_side, source.height / tile_side};
    const std::vector<double> chances = chances_of(tiling, source, readings);
    TextureSample sample;
    std::vector<std::uint32_t> slots(tiling.size(), no_tile);
    double due = 0.5, used = 0;
    for (const std::uint32_t tile : by_contrast(tiling, source)) {
        used += chances[tile] > 0 ? 1 : 0;
        if ((due += chances[tile]) < 1) continue;
        due -= 1;
        slots[tile] = static_cast<std::uint32_t>(sample.corners_.size());
        sample.corners_.push_back({tile % tiling.columns * tile_side, tile / tiling.columns * tile_side});
    }
    if (sample.corners_.empty() || 3 * sample.corners_.size() > tiling.size()) return std::nullopt;
    sample.share = double(sample.corners_.size()) / used;
    sample.source = sample.cut(source);

    // A decoder blends a tile's rim with its new neighbours, so the rim is left out.
    constexpr std::uint32_t rim = 3;
    const auto moved = [&](std::span<const TexelRun> runs) {
        std::vector<TexelRun> kept;
        tiling.for_each_piece(
            runs, [&](std::size_t tile, std::uint32_t x, std::uint32_t y, std::uint32_t count) {
                const std::uint32_t slot = slots[tile], first = std::max(x, rim),
                                    end = std::min(x + count, tile_side - rim);
                if (slot == no_tile || y < rim || y >= tile_side - rim || first >= end) return;
                kept.push_back({(slot / mosaic_columns * tile_side + y) * sample.source.width +
                                    slot % mosaic_columns * tile_side + first,
                                end - first, static_cast<float>(1 / chances[tile])});
            });
        return kept;
    };
    for (const Reading& whole : readings) {
        constexpr std::size_t fewest_spots = 16;
        Reading& reading = sample.readings.emplace_back(Reading{whole.gains, whole.is_normal, whole.is_colour,
                                                                whole.fades_with_alpha, whole.least_shown,
                                                                whole.needs_exact_alpha, moved(whole.area)});
        for (const std::vector<TexelRun>& spots : whole.spots)
            if (std::vector<TexelRun> kept = moved(spots); kept.size() >= fewest_spots)
                reading.spots.push_back(std::move(kept));
        // A block that is mostly missed stays, empty, since the bound spares one block in a hundred.
        for (const std::vector<TexelRun>& block : whole.face_blocks) {
            std::vector<TexelRun>& kept = reading.face_blocks.emplace_back(moved(block));
            if (3 * kept.size() < block.size()) kept.clear();
            for (TexelRun& run : kept) run.weight = float(block.size()) / float(kept.size());
        }
    }
    return sample;
}

Bytes TextureSample::cut(const Bytes& plane, std::size_t width, std::size_t texel_bytes,
                         std::size_t shrink) const {
    const std::size_t side = tile_side / shrink, row_bytes = side * texel_bytes,
                      rows = (corners_.size() + mosaic_columns - 1) / mosaic_columns;
    Bytes mosaic(rows * side * mosaic_columns * row_bytes, 255);
    for (std::size_t slot = 0; slot < corners_.size(); ++slot)
        for (std::size_t y = 0; y < side; ++y)
            std::copy_n(
                &plane[((corners_[slot][1] / shrink + y) * width + corners_[slot][0] / shrink) * texel_bytes],
                row_bytes,
                &mosaic[((slot / mosaic_columns * side + y) * mosaic_columns + slot % mosaic_columns) *
                        row_bytes]);
    return mosaic;
}

Bitmap TextureSample::cut(const Bitmap& whole) const {
    constexpr std::uint32_t width = mosaic_columns * tile_side;
    Bytes rgba = cut(whole.rgba, whole.width, 4, 1);
    return {width, static_cast<std::uint32_t>(rgba.size() / 4 / width), std::move(rgba)};
}

YuvImage TextureSample::cut(const YuvImage& whole) const {
    const std::size_t half = (whole.width + 1) / 2;
    return {source.width, source.height, cut(whole.y, whole.width, 1, 1), cut(whole.u, half, 1, 2),
            cut(whole.v, half, 1, 2)};
}

} // namespace morphkit
