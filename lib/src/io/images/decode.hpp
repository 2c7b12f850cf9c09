#pragma once

#include "io/images/png.hpp"
#include "morphkit/asset.hpp"

namespace morphkit {

/// Reads PNG, JPEG, WebP, BMP or TGA, told apart by content. Throws `Error`, as do the others.
Bitmap decode_image(ByteView file);

/// Why an image of those formats, or KTX2, is cut short or corrupt. Empty if it is whole. It takes a fraction
/// of the time of decoding, but of WebP and KTX2 it checks only the length.
std::string image_damage(ByteView file);

/// The same for an asset's image, with its name. One that is absent or in another format counts as whole.
std::string image_damage(const Asset& asset, std::size_t image);

void check_jpeg(ByteView file);
Bitmap decode_jpeg(ByteView file);
Bitmap decode_webp(ByteView file);
Bitmap decode_bmp_or_tga(ByteView file);

/// Black and transparent. Throws for no pixels, or more than any GPU takes.
Bitmap blank_bitmap(std::uint32_t width, std::uint32_t height);

} // namespace morphkit
