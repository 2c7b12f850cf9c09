#include <array>
#include <bit>

#include "base/core/fail.hpp"
#include "io/images/byte_reader.hpp"
#include "io/images/decode.hpp"

namespace morphkit {
namespace {

using Masks = std::array<std::uint32_t, 4>;

constexpr std::size_t file_header_bytes = 14;
constexpr std::uint32_t least_header_bytes = 40, header_bytes_with_alpha_mask = 56;
constexpr std::uint32_t uncompressed = 0, bit_fields = 3, alpha_bit_fields = 6;

std::uint8_t channel_of(std::uint32_t pixel, std::uint32_t mask) {
    if (mask == 0) return 0;
    const int shift = std::countr_zero(mask);
    return static_cast<std::uint8_t>(std::uint64_t{(pixel & mask) >> shift} * 255 / (mask >> shift));
}

} // namespace

Bitmap decode_bmp(ByteView file) {
    const auto field = [&](std::size_t at, std::size_t size) { return little_endian_at(file, at, size); };
    const std::uint32_t header_bytes = field(14, 4), width = field(18, 4), depth = field(28, 2),
                        method = field(30, 4);
    const bool has_masks = method == bit_fields || method == alpha_bit_fields;
    if (header_bytes < least_header_bytes || (method != uncompressed && !has_masks) || depth > 32 ||
        (!std::has_single_bit(depth) && depth != 24))
        fail("it is a compressed or damaged BMP image");

    const bool is_top_down = static_cast<std::int32_t>(field(22, 4)) < 0;
    const std::uint32_t height = is_top_down ? 0U - field(22, 4) : field(22, 4);
    const std::uint64_t first_row = field(10, 4), row_bytes = (std::uint64_t{width} * depth + 31) / 32 * 4;
    if (first_row > file.size() || (height > 0 && row_bytes > (file.size() - first_row) / height))
        fail("the BMP image is cut short");

    Masks masks = depth == 16 ? Masks{0x7C00, 0x3E0, 0x1F, 0}
                              : Masks{0xFF0000, 0xFF00, 0xFF, depth == 32 ? 0xFF000000 : 0};
    if (has_masks && depth > 8) {
        const bool has_alpha = method == alpha_bit_fields || header_bytes >= header_bytes_with_alpha_mask;
        masks = {field(54, 4), field(58, 4), field(62, 4), has_alpha ? field(66, 4) : 0};
    }
    Bitmap bitmap = blank_bitmap(width, height);
    std::uint8_t* out = bitmap.rgba.data();
    for (std::size_t y = 0; y < height; ++y) {
        const std::size_t row = first_row + row_bytes * (is_top_down ? y : height - 1 - y);
        for (std::size_t bit = 0; bit < std::size_t{width} * depth; bit += depth) {
            std::uint32_t pixel = field(row + bit / 8, (depth + 7) / 8);
            if (depth <= 8) {
                const std::size_t entry = pixel >> (8 - depth - bit % 8) & ((1U << depth) - 1);
                pixel = field(file_header_bytes + header_bytes + 4 * entry, 3);
            }
            for (const std::uint32_t mask : masks) *out++ = channel_of(pixel, mask);
        }
    }
    make_opaque_if_invisible(bitmap);
    return bitmap;
}

} // namespace morphkit
