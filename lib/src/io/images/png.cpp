// libpng reports errors by longjmp, so the functions that call setjmp own nothing with a destructor.
#include "io/images/png.hpp"

#include <cassert>
#include <cstring>
#include <string>

#include <png.h>

#include "base/core/deflate.hpp"
#include "base/core/fail.hpp"
#include "io/images/encode.hpp"

namespace morphkit {
namespace {

constexpr int quick_compression = 2, thorough_compression = 7;
/// Deflate cannot shrink data further than 1032 to 1, and a pixel takes at least one bit.
constexpr std::uint64_t most_pixels_per_byte = 1032 * 8;
constexpr std::uint64_t pixel_limit = 16384 * 16384;

[[noreturn]] void keep_error(png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
}

void ignore_warning(png_structp /*png*/, png_const_charp /*message*/) {}

void take_bytes(png_structp png, png_bytep to, std::size_t count) {
    ByteView& rest = *static_cast<ByteView*>(png_get_io_ptr(png));
    if (count > rest.size()) png_error(png, "it is cut short");
    std::memcpy(to, rest.data(), count);
    rest = rest.subspan(count);
}

void append_bytes(png_structp png, png_bytep from, std::size_t count) {
    Bytes& file = *static_cast<Bytes*>(png_get_io_ptr(png));
    file.insert(file.end(), from, from + count);
}

/// The image data of an opaque picture, each row as its difference from the one above. libpng would take
/// three times as long, but needs no copy of the whole.
Bytes deflated_rows(const Bitmap& bitmap) {
    const std::size_t width = bitmap.width;
    Bytes rows((1 + 3 * width) * bitmap.height);
    const Bytes black(4 * width);
    std::uint8_t* to = rows.data();
    for (std::size_t y = 0; y < bitmap.height; ++y) {
        const std::uint8_t *own = &bitmap.rgba[4 * y * width],
                           *above = y > 0 ? own - 4 * width : black.data();
        *to++ = PNG_FILTER_VALUE_UP;
        for (std::size_t at = 0; at < 4 * width; at += 4)
            for (std::size_t k = at; k < at + 3; ++k) *to++ = static_cast<std::uint8_t>(own[k] - above[k]);
    }
    return deflated(rows, quick_compression);
}

/// `data` is what `deflated_rows` gave, or empty.
bool write_rows(png_structp png, png_infop info, const Bitmap& bitmap, PngEffort effort, bool opaque,
                ByteView data) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_set_IHDR(png, info, bitmap.width, bitmap.height, 8, opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, effort == PngEffort::quick ? quick_compression : thorough_compression);
    png_set_filter(png, 0, effort == PngEffort::quick ? PNG_FILTER_UP : PNG_ALL_FILTERS);
    png_write_info(png, info);
    if (!data.empty()) {
        png_write_chunk(png, bytes_of("IDAT").data(), data.data(), data.size());
        png_write_chunk(png, bytes_of("IEND").data(), nullptr, 0);
        return true;
    }
    if (opaque) png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (std::size_t row = 0; row < bitmap.height; ++row)
        png_write_row(png, &bitmap.rgba[4 * row * bitmap.width]);
    png_write_end(png, nullptr);
    return true;
}

bool read_rows(png_structp png, png_infop info, std::uint64_t file_bytes, Bitmap& bitmap) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_read_info(png, info);
    bitmap.width = png_get_image_width(png, info);
    bitmap.height = png_get_image_height(png, info);
    const std::uint64_t pixels = std::uint64_t{bitmap.width} * bitmap.height;
    if (pixels > pixel_limit) png_error(png, "it has more than 16384 by 16384 pixels");
    if (pixels > file_bytes * most_pixels_per_byte) png_error(png, "it is cut short");
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    bitmap.rgba.resize(4 * pixels);
    for (int pass = 0; pass < passes; ++pass)
        for (std::size_t row = 0; row < bitmap.height; ++row)
            png_read_row(png, &bitmap.rgba[4 * row * bitmap.width], nullptr);
    png_read_end(png, nullptr);
    return true;
}

} // namespace

bool is_opaque(const Bitmap& bitmap) {
    for (std::size_t alpha = 3; alpha < bitmap.rgba.size(); alpha += 4)
        if (bitmap.rgba[alpha] != 255) return false;
    return true;
}

Bytes encode_png(const Bitmap& bitmap, PngEffort effort) {
    assert(bitmap.rgba.size() == std::size_t{4} * bitmap.width * bitmap.height);
    constexpr std::size_t most_copied_bytes = 4 << 20;
    const bool opaque = is_opaque(bitmap);
    const Bytes data = opaque && effort == PngEffort::quick && bitmap.rgba.size() < most_copied_bytes
                           ? deflated_rows(bitmap)
                           : Bytes();
    std::string cause = "out of memory";
    Bytes file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &cause, keep_error, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append_bytes, [](png_structp) {});
    const bool done = info != nullptr && write_rows(png, info, bitmap, effort, opaque, data);
    png_destroy_write_struct(&png, &info);
    if (!done) fail("cannot encode a PNG image of {} by {} pixels: {}", bitmap.width, bitmap.height, cause);
    return file;
}

Bitmap decode_png(ByteView file) {
    std::string cause = "out of memory";
    Bitmap bitmap;
    ByteView rest = file;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &cause, keep_error, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &rest, take_bytes);
    const bool done = info != nullptr && read_rows(png, info, file.size(), bitmap);
    png_destroy_read_struct(&png, &info, nullptr);
    if (!done) fail("cannot read the PNG image: {}", cause);
    return bitmap;
}

} // namespace morphkit
