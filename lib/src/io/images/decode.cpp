#include "io/images/decode.hpp"

#include "base/core/fail.hpp"

namespace morphkit {

Bitmap decode_image(ByteView file) {
    const std::string_view start = as_text(file);
    if (start.starts_with("\x89PNG")) return decode_png(file);
    if (start.starts_with("\xFF\xD8")) return decode_jpeg(file);
    if (start.starts_with("RIFF")) return decode_webp(file);
    if (start.starts_with("BM")) return decode_bmp(file);
    return decode_tga(file); // It has no signature.
}

Bitmap blank_bitmap(std::uint32_t width, std::uint32_t height) {
    constexpr std::uint64_t longest_side = 16384;
    const std::uint64_t pixels = std::uint64_t{width} * height;
    if (pixels == 0 || pixels > longest_side * longest_side)
        fail("an image of {} by {} pixels cannot be used", width, height);
    return {width, height, Bytes(4 * pixels)};
}

void make_opaque_if_invisible(Bitmap& bitmap) {
    for (std::size_t alpha = 3; alpha < bitmap.rgba.size(); alpha += 4)
        if (bitmap.rgba[alpha] != 0) return;
    for (std::size_t alpha = 3; alpha < bitmap.rgba.size(); alpha += 4) bitmap.rgba[alpha] = 255;
}

} // namespace morphkit
