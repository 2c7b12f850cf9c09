#include <algorithm>
#include <array>

#include "base/core/fail.hpp"
#include "io/images/byte_reader.hpp"
#include "io/images/decode.hpp"

namespace morphkit {
namespace {

using Pixel = std::array<std::uint8_t, 4>;

constexpr std::size_t header_bytes = 18;
constexpr std::uint32_t longest_run = 128;
constexpr std::uint32_t mapped_type = 1, grey_type = 3, run_length_flag = 8;
constexpr std::uint32_t right_to_left_flag = 0x10, top_down_flag = 0x20;

bool is_colour_depth(std::uint32_t bits) {
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

Pixel colour_of(ByteView stored) {
    if (stored.size() > 2)
        return {stored[2], stored[1], stored[0], stored.size() == 4 ? stored[3] : std::uint8_t{255}};
    const std::uint32_t bits = little_endian_at(stored, 0, 2);
    const auto widened = [&](unsigned shift) {
        return static_cast<std::uint8_t>((bits >> shift & 31U) * 255 / 31);
    };
    return {widened(10), widened(5), widened(0), 255};
}

} // namespace

Bitmap decode_tga(ByteView file) {
    const auto field = [&](std::size_t at, std::size_t size) { return little_endian_at(file, at, size); };
    const std::uint32_t type = field(2, 1) & ~run_length_flag, depth = field(16, 1), flags = field(17, 1);
    const bool has_runs = (field(2, 1) & run_length_flag) != 0, has_map = field(1, 1) == 1;
    const bool is_known_depth =
        type == mapped_type || type == grey_type ? depth == 8 || depth == 16 : is_colour_depth(depth);
    if (field(1, 1) > 1 || type < mapped_type || type > grey_type || !is_known_depth ||
        (has_map && !is_colour_depth(field(7, 1))))
        fail("it is not a PNG, JPEG, TGA or BMP image");

    std::size_t at = 0;
    const auto take = [&](std::size_t size) {
        if (size > file.size() - at) fail("the TGA image is cut short");
        at += size;
        return file.subspan(at - size, size);
    };
    take(header_bytes + field(0, 1));
    std::vector<Pixel> palette;
    for (std::uint32_t i = 0; has_map && i < field(5, 2); ++i)
        palette.push_back(colour_of(take((field(7, 1) + 7) / 8)));
    const auto next_pixel = [&]() -> Pixel {
        const ByteView stored = take((depth + 7) / 8);
        if (type == grey_type)
            return {stored[0], stored[0], stored[0], depth == 16 ? stored[1] : std::uint8_t{255}};
        if (type != mapped_type) return colour_of(stored);
        const std::uint32_t entry = little_endian_at(stored, 0, stored.size()) - field(3, 2);
        if (entry >= palette.size()) fail("the TGA image uses a colour that its palette lacks");
        return palette[entry];
    };

    const std::size_t width = field(12, 2), height = field(14, 2);
    if (width * height > (file.size() - at) * (has_runs ? longest_run : 1))
        fail("the TGA image is cut short");
    Bitmap bitmap = blank_bitmap(field(12, 2), field(14, 2));
    Pixel pixel{};
    std::uint32_t left_in_packet = 0;
    bool repeats = false;
    for (std::size_t y = 0; y < height; ++y)
        for (std::size_t x = 0; x < width; ++x, --left_in_packet) {
            const bool starts_packet = has_runs && left_in_packet == 0;
            if (starts_packet) {
                const std::uint8_t packet = take(1)[0];
                repeats = packet >= longest_run;
                left_in_packet = packet % longest_run + 1;
            }
            if (starts_packet || !repeats) pixel = next_pixel();
            const std::size_t row = (flags & top_down_flag) != 0 ? y : height - 1 - y;
            const std::size_t column = (flags & right_to_left_flag) != 0 ? width - 1 - x : x;
            std::ranges::copy(pixel, &bitmap.rgba[4 * (row * width + column)]);
        }
    make_opaque_if_invisible(bitmap);
    return bitmap;
}

} // namespace morphkit
