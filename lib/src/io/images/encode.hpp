#pragma once

#include "io/images/yuv.hpp"

namespace morphkit {

// A `quality` runs from 0 to 100. All throw `Error`.

/// Leaves alpha out.
Bytes encode_jpeg(const Bitmap& bitmap, int quality, bool subsamples_chroma);

bool is_opaque(const Bitmap& bitmap);

/// How hard a decoder smooths the edges of blocks. That mends a coarse image, and blurs a fine one.
enum class Deblocking { strong, light, off };

/// Alpha is stored exactly, which is slow, so it is copied from `earlier` if that is a file of the same
/// image.
Bytes encode_lossy_webp(const YuvImage& image, float quality, Deblocking deblocking = Deblocking::light,
                        ByteView earlier = {});

/// What a lossy WebP file would show if it had been made with `Deblocking::off`.
Bitmap decode_webp_unfiltered(ByteView file);

/// Below 100 it rounds busy areas first, in steps of 20.
Bytes encode_lossless_webp(const Bitmap& bitmap, int quality);

/// Averages areas to shrink and interpolates to enlarge. Alpha is a channel like the others.
Bitmap resized(const Bitmap& bitmap, std::uint32_t width, std::uint32_t height);

} // namespace morphkit
