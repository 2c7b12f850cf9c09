#include "io/images/image_info.hpp"

#include "io/images/byte_reader.hpp"

namespace morphkit {
namespace {

bool has_at(ByteView file, std::size_t at, std::string_view text) {
    return at <= file.size() && as_text(file).substr(at).starts_with(text);
}

ImageInfo png_info(ByteView file) {
    constexpr std::uint32_t alpha_in_colour_type = 4;
    ImageInfo info{"image/png", big_endian_at(file, 16, 4), big_endian_at(file, 20, 4),
                   (big_endian_at(file, 25, 1) & alpha_in_colour_type) != 0};
    for (std::size_t at = 8; at < file.size() && !has_at(file, at + 4, "IDAT");
         at += std::size_t{12} + big_endian_at(file, at, 4))
        if (has_at(file, at + 4, "tRNS")) info.may_have_alpha = true;
    return info;
}

ImageInfo jpeg_info(ByteView file) {
    for (std::size_t at = 2; at + 9 <= file.size() && file[at] == 0xFF;) {
        const std::uint8_t marker = file[at + 1];
        const bool starts_frame =
            (marker & 0xF0U) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
        if (starts_frame)
            return {"image/jpeg", big_endian_at(file, at + 7, 2), big_endian_at(file, at + 5, 2)};
        at += marker == 0xFF ? 1 : 2 + big_endian_at(file, at + 2, 2);
    }
    return {};
}

ImageInfo webp_info(ByteView file) {
    constexpr std::uint32_t fourteen_bits = 0x3FFF;
    if (file.size() < 25) return {};
    if (has_at(file, 12, "VP8X"))
        return {"image/webp", little_endian_at(file, 24, 3) + 1, little_endian_at(file, 27, 3) + 1,
                (file[20] & 0x10U) != 0};
    if (has_at(file, 12, "VP8L")) {
        const std::uint32_t bits = little_endian_at(file, 21, 4);
        return {"image/webp", (bits & fourteen_bits) + 1, (bits >> 14U & fourteen_bits) + 1,
                (bits >> 28U & 1U) != 0};
    }
    return {"image/webp", little_endian_at(file, 26, 2) & fourteen_bits,
            little_endian_at(file, 28, 2) & fourteen_bits};
}

} // namespace

std::optional<ImageInfo> image_info(ByteView file) {
    ImageInfo info;
    if (has_at(file, 0, "\x89PNG\r\n\x1A\n"))
        info = png_info(file);
    else if (has_at(file, 0, "\xFF\xD8\xFF"))
        info = jpeg_info(file);
    else if (has_at(file, 0, "RIFF") && has_at(file, 8, "WEBP"))
        info = webp_info(file);
    else if (has_at(file, 0, "\xABKTX 20\xBB"))
        info = {"image/ktx2", little_endian_at(file, 20, 4), little_endian_at(file, 24, 4), true};
    if (info.width == 0 || info.height == 0) return std::nullopt;
    return info;
}

} // namespace morphkit
