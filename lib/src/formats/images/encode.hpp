#pragma once

#include "formats/images/png.hpp"

namespace morphkit {

// A `quality` runs from 0 to 100. All throw `Error`.

/// Leaves alpha out.
Bytes encode_jpeg(const Bitmap& bitmap, int quality, bool subsamples_chroma);

/// Alpha is stored exactly.
Bytes encode_lossy_webp(const Bitmap& bitmap, int quality);

/// Below 100 it rounds busy areas first, in steps of 20.
Bytes encode_lossless_webp(const Bitmap& bitmap, int quality);

/// Averages areas to shrink and interpolates to enlarge. Alpha is a channel like the others.
Bitmap resized(const Bitmap& bitmap, std::uint32_t width, std::uint32_t height);

} // namespace morphkit
