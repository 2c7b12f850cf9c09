#pragma once

#include <functional>

#include "io/images/png.hpp"

namespace morphkit {

// A `quality` runs from 0 to 100. All throw `Error`.

/// Leaves alpha out.
Bytes encode_jpeg(const Bitmap& bitmap, int quality, bool subsamples_chroma);

/// Encodes at any quality, and converts the colours only once. Alpha is stored exactly.
std::function<Bytes(int quality)> lossy_webp_encoder(const Bitmap& bitmap);

/// Below 100 it rounds busy areas first, in steps of 20.
Bytes encode_lossless_webp(const Bitmap& bitmap, int quality);

/// Averages areas to shrink and interpolates to enlarge. Alpha is a channel like the others.
Bitmap resized(const Bitmap& bitmap, std::uint32_t width, std::uint32_t height);

} // namespace morphkit
