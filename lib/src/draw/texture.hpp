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

private:
    std::vector<Bitmap> levels_;
};

} // namespace morphkit
