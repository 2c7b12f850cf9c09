#include "face/measure/suspect_tiles.hpp"

#include <bit>
#include <limits>
#include <optional>

namespace morphkit {

SuspectTiles::SuspectTiles(std::span<const Vec3> points, std::span<const std::uint32_t> inner,
                           std::span<const std::uint32_t> cover)
    : points_(points), inner_(inner), cover_(cover), samples_(points.size()), inner_prints_(inner.size() / 3),
      cover_prints_(cover.size() / 3) {
    static_assert(side_px < 256 && tiles_across < 64);
    for (std::size_t v = 0; v < points.size(); ++v)
        samples_[v] = {static_cast<std::uint8_t>(first_sample_from(points[v].x, side_px)),
                       static_cast<std::uint8_t>(first_sample_from(points[v].y, side_px))};
    for (std::size_t t = 0; t < inner_prints_.size(); ++t) inner_prints_[t] = footprint_of(&inner[3 * t]);
    for (std::size_t t = 0; t < cover_prints_.size(); ++t) cover_prints_[t] = footprint_of(&cover[3 * t]);
}

inline SuspectTiles::Footprint SuspectTiles::footprint_of(const std::uint32_t* corners) const {
    const Sample a = samples_[corners[0]], b = samples_[corners[1]], c = samples_[corners[2]];
    const std::uint32_t left = std::min(a.column, std::min(b.column, c.column)),
                        right = std::max(a.column, std::max(b.column, c.column)),
                        top = std::min(a.row, std::min(b.row, c.row)),
                        bottom = std::max(a.row, std::max(b.row, c.row));
    if (left == right || top == bottom) return {};
    const auto tile = [](std::uint32_t sample) { return static_cast<std::uint8_t>(sample / tile_px); };
    return {(std::uint64_t{2} << tile(right - 1)) - (std::uint64_t{1} << tile(left)), tile(left),
            tile(right - 1), tile(top), tile(bottom - 1)};
}

bool SuspectTiles::find(const std::function<bool(std::size_t)>& counts) {
    constexpr float rounding_px = 0.01F;
    std::array<std::array<float, tiles_across>, tiles_across> nearest;
    for (auto& row : nearest) row.fill(std::numeric_limits<float>::lowest());
    std::array<std::uint64_t, tiles_across> occupied{};
    for (std::size_t t = 0; t < inner_prints_.size(); ++t) {
        const Footprint print = inner_prints_[t];
        if (print.columns == 0) continue;
        const std::uint32_t* v = &inner_[3 * t];
        const float front =
            std::max(points_[v[0]].z, std::max(points_[v[1]].z, points_[v[2]].z)) + rounding_px;
        for (std::size_t row = print.first_row; row <= print.last_row; ++row) {
            occupied[row] |= print.columns;
            for (std::size_t column = print.first_column; column <= print.last_column; ++column)
                nearest[row][column] = std::max(nearest[row][column], front);
        }
    }
    bool has_any = false;
    for (std::size_t t = 0; t < cover_prints_.size(); ++t) {
        const Footprint print = cover_prints_[t];
        const std::uint32_t* v = &cover_[3 * t];
        const float back = std::min(points_[v[0]].z, std::min(points_[v[1]].z, points_[v[2]].z));
        // It is asked last, since it takes longest.
        std::optional<bool> does_count;
        for (std::size_t row = print.first_row; row <= print.last_row && does_count.value_or(true); ++row) {
            std::uint64_t behind = 0;
            for (std::uint64_t left = print.columns & occupied[row] & ~marked_[row]; left != 0;
                 left &= left - 1)
                if (back < nearest[row][std::countr_zero(left)]) behind |= left & ~(left - 1);
            if (behind != 0 && !does_count) does_count = counts(t);
            if (behind == 0 || !*does_count) continue;
            marked_[row] |= behind;
            has_any = true;
        }
    }
    return has_any;
}

void SuspectTiles::draw(std::span<const std::uint32_t> triangles, std::span<const Footprint> footprints,
                        std::span<const std::uint32_t> samples, Coverage& coverage) const {
    for (const std::uint32_t at : samples) {
        coverage.triangles[at] = no_triangle;
        coverage.depths[at] = std::numeric_limits<float>::lowest();
    }
    std::vector<std::uint32_t> chosen;
    for (std::uint32_t t = 0; t < footprints.size(); ++t) {
        std::uint64_t marked = 0;
        for (std::size_t row = footprints[t].first_row; row <= footprints[t].last_row; ++row)
            marked |= marked_[row];
        if ((marked & footprints[t].columns) != 0) chosen.push_back(t);
    }
    rasterise(points_, triangles, chosen, coverage);
}

std::vector<std::uint32_t> SuspectTiles::draw(Coverage& inner, Coverage& cover) const {
    std::vector<std::uint32_t> samples;
    for (std::uint32_t y = 0; y < side_px; ++y)
        for (std::uint64_t left = marked_[y / tile_px]; left != 0; left &= left - 1)
            for (std::uint32_t x = 0; x < tile_px; ++x)
                samples.push_back(y * side_px + std::countr_zero(left) * tile_px + x);
    draw(inner_, inner_prints_, samples, inner);
    draw(cover_, cover_prints_, samples, cover);
    return samples;
}

} // namespace morphkit
