#pragma once

#include <array>

#include "io/images/png.hpp"
#include "io/materials/texture_uses.hpp"

namespace morphkit {

using Uv = std::array<float, 2>;

/// Linear light, from 0 to 1.
struct Colour {
    Vec3 rgb;
    float opacity = 1;
};

/// An sRGB image with its mipmaps.
class Texture {
public:
    explicit Texture(Bitmap image);

    const Bitmap& image() const { return levels_[0]; }

    /// The mipmap for a pixel that covers this area of UV space.
    std::size_t level_for(float uv_area) const;

    /// Bilinear.
    Colour sample(Uv uv, std::array<Wrap, 2> wrap, std::size_t level) const;
    /// The same for a caller that needs no colour.
    float opacity_at(Uv uv, std::array<Wrap, 2> wrap, std::size_t level) const;

    /// Bounds on the opacity of the samples of that level between two corners.
    std::array<float, 2> opacity_range(Uv low, Uv high, std::size_t level) const;

private:
    /// Calls `visit(texel, share)` for the four texels around a place.
    template <typename Visit>
    void for_each_tap(Uv uv, std::array<Wrap, 2> wrap, std::size_t level, Visit visit) const;

    /// The least and the greatest alpha in each square block of the image, for ever larger blocks.
    struct AlphaRanges {
        std::size_t block = 0, columns = 0;
        std::vector<std::array<std::uint8_t, 2>> of_block;
    };

    std::vector<Bitmap> levels_;
    std::vector<AlphaRanges> alpha_ranges_; ///< Empty if it is opaque.
};

} // namespace morphkit
