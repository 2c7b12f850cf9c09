#pragma once

#include <array>

#include "io/images/png.hpp"

namespace morphkit {

/// The planes of lossy WebP: BT.601 in studio range, with chroma at half the size, rounded up.
struct YuvImage {
    std::uint32_t width = 0, height = 0;
    Bytes y, u, v;
    Bytes alpha; ///< Empty if it is opaque.
};

/// Chooses the values that decode closest to `bitmap` by least squares, with these weights on red, green and
/// blue. Plain averaging would blur every edge between two colours.
YuvImage to_yuv(const Bitmap& bitmap, std::array<float, 3> weights = {1, 1, 1});

} // namespace morphkit
