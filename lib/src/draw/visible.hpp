#pragma once

#include "draw/ambient_occlusion.hpp"
#include "draw/shader.hpp"

// What each pixel shows. It is found in bands of rows, whose samples fit a processor's cache.
namespace morphkit::shading {

inline constexpr std::uint32_t band_px = 8;

/// The triangles of one band that may show, by how they are drawn, each kind in order.
struct Passes {
    std::vector<std::uint32_t> solid, masked, shells, blended;
};

std::vector<Passes> passes_of(const Projected& scene, std::uint32_t side_px);

/// The triangles at each sample of a pixel that shows more than one. A shell that is hidden is left out.
struct MixedPixel {
    std::array<std::uint32_t, std::size_t{step} * step> solid, shell;
    std::uint32_t middle_shell; ///< Hidden or not.
};

struct Visible {
    static constexpr std::uint32_t mixed_mark = 1U << 31;

    explicit Visible(std::uint32_t side);

    /// Draws the pixels of a window inside one band. Threads may do so for different bands at the same time.
    void find(const Projected& scene, const Passes& passes, Window pixels);

    /// Null for a pixel that shows only its `triangles` entry.
    const MixedPixel* mixed_at(std::size_t column, std::size_t row) const {
        const std::uint32_t entry = triangles[row * side_px + column];
        return entry < mixed_mark || entry == no_triangle ? nullptr
                                                          : &mixed[row / band_px][entry - mixed_mark];
    }

    std::uint32_t side_px;
    std::vector<std::uint32_t>
        triangles; ///< For each pixel. Or `mixed_mark` plus a place in its band's list.
    std::vector<std::vector<MixedPixel>> mixed;
    std::vector<PixelDepth> depths;
    std::vector<float> middle_depths;
};

} // namespace morphkit::shading
