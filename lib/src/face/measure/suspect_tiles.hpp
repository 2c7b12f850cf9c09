#pragma once

#include <array>
#include <functional>

#include "draw/raster.hpp"

namespace morphkit {

/// The tiles of a picture in which an inner surface may stand before its cover, judged from the bounds of
/// their triangles. On a sound rig they are few, so little has to be drawn.
class SuspectTiles {
public:
    static constexpr std::uint32_t side_px = 160;

    /// Points hold a column, a row and a depth. All three must outlive this.
    SuspectTiles(std::span<const Vec3> points, std::span<const std::uint32_t> inner,
                 std::span<const std::uint32_t> cover);

    /// Marks those in which the inner surface may be before a triangle of the cover that `counts`. Returns
    /// whether there are any.
    bool find(const std::function<bool(std::size_t)>& counts);

    /// Draws the marked tiles of both surfaces, and returns their samples in order. The others hold anything.
    std::vector<std::uint32_t> draw(Coverage& inner, Coverage& cover) const;

private:
    static constexpr std::uint32_t tile_px = 4, tiles_across = side_px / tile_px;

    /// The first sample at or past a point, in each direction.
    struct Sample {
        std::uint8_t column, row;
    };
    /// The tiles under a triangle's samples. `columns` has a bit for each, and none if it covers no sample.
    struct Footprint {
        std::uint64_t columns = 0;
        std::uint8_t first_column = 0, last_column = 0, first_row = 0, last_row = 0;
    };

    Footprint footprint_of(const std::uint32_t* corners) const;
    void draw(std::span<const std::uint32_t> triangles, std::span<const Footprint> footprints,
              std::span<const std::uint32_t> samples, Coverage& coverage) const;

    std::span<const Vec3> points_;
    std::span<const std::uint32_t> inner_, cover_;
    std::vector<Sample> samples_;
    std::vector<Footprint> inner_prints_, cover_prints_;
    std::array<std::uint64_t, tiles_across> marked_{}; ///< For each row of tiles, a bit for each column.
};

} // namespace morphkit
