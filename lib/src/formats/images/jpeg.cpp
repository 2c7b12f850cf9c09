// libjpeg reports errors by longjmp, so the function that calls setjmp owns nothing with a destructor.
#include <array>
#include <csetjmp>
#include <cstdio>
#include <memory>

#include <jpeglib.h>

#include "core/fail.hpp"
#include "formats/images/decode.hpp"
#include "formats/images/image_info.hpp"

namespace morphkit {
namespace {

/// Each 8 by 8 block takes at least one bit.
constexpr std::uint64_t most_jpeg_pixels_per_byte = 512;

struct Decoder {
    jpeg_decompress_struct state{};
    jpeg_error_mgr errors{};
    std::jmp_buf escape{};
    std::array<char, JMSG_LENGTH_MAX> message{};
};

[[noreturn]] void keep_error(j_common_ptr state) {
    Decoder& decoder = *static_cast<Decoder*>(state->client_data);
    state->err->format_message(state, decoder.message.data());
    std::longjmp(decoder.escape, 1);
}

bool read_rows(Decoder& decoder, ByteView file, Bitmap& bitmap) {
    jpeg_decompress_struct* state = &decoder.state;
    state->err = jpeg_std_error(&decoder.errors);
    state->client_data = &decoder;
    decoder.errors.error_exit = keep_error;
    decoder.errors.output_message = [](j_common_ptr) {};
    if (setjmp(decoder.escape)) return false;
    jpeg_create_decompress(state);
    jpeg_mem_src(state, file.data(), file.size());
    jpeg_read_header(state, TRUE);
    if (state->image_width != bitmap.width || state->image_height != bitmap.height) return false;
    state->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(state);
    while (state->output_scanline < state->output_height) {
        JSAMPROW row = &bitmap.rgba[std::size_t{4} * state->output_scanline * bitmap.width];
        jpeg_read_scanlines(state, &row, 1);
    }
    return true;
}

} // namespace

Bitmap decode_jpeg(ByteView file) {
    const std::optional<ImageInfo> info = image_info(file);
    if (!info || std::uint64_t{info->width} * info->height > file.size() * most_jpeg_pixels_per_byte)
        fail("the JPEG image is cut short or damaged");
    Bitmap bitmap = blank_bitmap(info->width, info->height);
    Decoder decoder;
    const bool is_read = read_rows(decoder, file, bitmap);
    jpeg_destroy_decompress(&decoder.state);
    if (!is_read) fail("the JPEG image cannot be read: {}", decoder.message.data());
    return bitmap;
}

} // namespace morphkit
