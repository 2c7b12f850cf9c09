#include "io/images/decode.hpp"

#include <zlib.h>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/images/byte_reader.hpp"
#include "io/images/image_info.hpp"

namespace morphkit {
namespace {

void check_png_chunks(ByteView rest) {
    constexpr std::size_t frame_bytes = 12; // The length, the type and the checksum.
    for (rest = rest.subspan(8);;) {
        const std::size_t size = big_endian_at(rest, 0, 4);
        if (rest.size() < frame_bytes || size > rest.size() - frame_bytes) fail("the PNG image is cut short");
        const std::string_view type = as_text(rest.subspan(4, 4));
        if (type == "IEND") return;
        // Decoders pass over a damaged chunk that is optional, which a small first letter marks.
        if (type[0] < 'a' && crc32_z(0, &rest[4], size + 4) != big_endian_at(rest, size + 8, 4))
            fail("the PNG image is corrupt: a checksum is wrong");
        rest = rest.subspan(size + frame_bytes);
    }
}

void check_image(ByteView file) {
    const std::string_view type = image_info(file).value_or(ImageInfo{}).mime_type;
    const auto end_of = [&](std::size_t offset_at, std::size_t size_at) {
        return std::uint64_t{little_endian_at(file, offset_at, 4)} + little_endian_at(file, size_at, 4);
    };
    if (type == "image/png") check_png_chunks(file);
    if (type == "image/jpeg") check_jpeg(file);
    if (type == "image/webp" && little_endian_at(file, 4, 4) > file.size() - 8)
        fail("the WebP image is cut short");
    // The largest level is listed first and stored last.
    if (type == "image/ktx2" && (file.size() < 104 || end_of(80, 88) > file.size()))
        fail("the KTX2 image is cut short");
    if (type.empty()) decode_image(file);
}

} // namespace

std::string image_damage(ByteView file) {
    try {
        check_image(file);
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

std::string image_damage(const Asset& asset, std::size_t image) {
    const Image& own = asset.images[image];
    const bool is_known = own.mime_type == "image/png" || own.mime_type == "image/jpeg" ||
                          own.mime_type == "image/webp" || own.mime_type == "image/ktx2";
    const std::string cause = own.bytes.empty() || !is_known ? "" : image_damage(own.bytes);
    return cause.empty() ? cause
                         : fmt::format("the image \"{}\" is damaged: {}",
                                       own.name.empty() ? std::to_string(image) : printable(own.name), cause);
}

Bitmap decode_image(ByteView file) {
    const std::string_view start = as_text(file);
    if (start.starts_with("\x89PNG")) return decode_png(file);
    if (start.starts_with("\xFF\xD8")) return decode_jpeg(file);
    if (start.starts_with("RIFF")) return decode_webp(file);
    return decode_bmp_or_tga(file); // TGA has no signature.
}

Bitmap blank_bitmap(std::uint32_t width, std::uint32_t height) {
    constexpr std::uint64_t longest_side = 16384;
    const std::uint64_t pixels = std::uint64_t{width} * height;
    if (pixels == 0 || pixels > longest_side * longest_side)
        fail("an image of {} by {} pixels cannot be used", width, height);
    return {width, height, Bytes(4 * pixels)};
}

} // namespace morphkit
