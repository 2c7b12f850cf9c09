#pragma once

#include "io/images/png.hpp"

namespace morphkit {

/// Reads PNG, JPEG, WebP, BMP or TGA, told apart by content. Throws `Error`, as do the others.
Bitmap decode_image(ByteView file);

Bitmap decode_jpeg(ByteView file);
Bitmap decode_webp(ByteView file);
Bitmap decode_bmp(ByteView file);
Bitmap decode_tga(ByteView file);

/// Black and transparent. Throws for no pixels, or more than any GPU takes.
Bitmap blank_bitmap(std::uint32_t width, std::uint32_t height);

/// Many programs leave the fourth byte of a pixel at zero, and mean no alpha by it.
void make_opaque_if_invisible(Bitmap& bitmap);

} // namespace morphkit
