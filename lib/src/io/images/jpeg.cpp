// libjpeg reports errors by longjmp, so the function that calls setjmp owns nothing with a destructor.
#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include <jpeglib.h>

#include <jerror.h>

#include "base/core/fail.hpp"
#include "io/images/decode.hpp"
#include "io/images/encode.hpp"
#include "io/images/image_info.hpp"

namespace morphkit {
namespace {

/// Each 8 by 8 block takes at least one bit.
constexpr std::uint64_t most_jpeg_pixels_per_byte = 512;

struct JpegErrors {
    jpeg_error_mgr errors{};
    std::jmp_buf escape{};
    std::array<char, JMSG_LENGTH_MAX> message{};
};

[[noreturn]] void keep_error(j_common_ptr state) {
    JpegErrors& kept = *static_cast<JpegErrors*>(state->client_data);
    state->err->format_message(state, kept.message.data());
    std::longjmp(kept.escape, 1);
}

/// libjpeg only warns of data that is cut or corrupt, and fills the rest with grey.
void refuse_damage(j_common_ptr state, int /*level*/) {
    constexpr int most_padding_bytes = 256; // Cameras leave a few between segments.
    const int code = state->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC || code == JWRN_BOGUS_PROGRESSION ||
        (code == JWRN_EXTRANEOUS_DATA && state->err->msg_parm.i[0] > most_padding_bytes))
        keep_error(state);
}

template <typename State>
struct JpegCoder : JpegErrors {
    State state{};

    JpegCoder() {
        state.err = jpeg_std_error(&errors);
        state.client_data = static_cast<JpegErrors*>(this);
        errors.error_exit = keep_error;
        errors.emit_message = refuse_damage;
    }
};

struct JpegEncoder : JpegCoder<jpeg_compress_struct> {
    unsigned char* file = nullptr;
    unsigned long size = 0;
};

using Decoder = JpegCoder<jpeg_decompress_struct>;

bool write_rows(JpegEncoder& encoder, const Bitmap& bitmap, int quality, bool subsamples_chroma) {
    jpeg_compress_struct* state = &encoder.state;
    if (setjmp(encoder.escape)) return false;
    jpeg_create_compress(state);
    jpeg_mem_dest(state, &encoder.file, &encoder.size);
    state->image_width = bitmap.width;
    state->image_height = bitmap.height;
    state->input_components = 4;
    state->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(state);
    jpeg_set_quality(state, quality, TRUE);
    state->optimize_coding = TRUE;
    state->comp_info[0].h_samp_factor = state->comp_info[0].v_samp_factor = subsamples_chroma ? 2 : 1;
    jpeg_start_compress(state, TRUE);
    while (state->next_scanline < bitmap.height) {
        auto* row = const_cast<JSAMPROW>(&bitmap.rgba[std::size_t{4} * state->next_scanline * bitmap.width]);
        jpeg_write_scanlines(state, &row, 1);
    }
    jpeg_finish_compress(state);
    return true;
}

/// Without a bitmap all the data is still read, but only an eighth of the rows and columns are made, in grey.
bool read_rows(Decoder& decoder, ByteView file, const ImageInfo& info, Bitmap* bitmap) {
    jpeg_decompress_struct* state = &decoder.state;
    if (setjmp(decoder.escape)) return false;
    jpeg_create_decompress(state);
    jpeg_mem_src(state, file.data(), file.size());
    jpeg_read_header(state, TRUE);
    if (state->image_width != info.width || state->image_height != info.height) return false;
    if (bitmap != nullptr) state->out_color_space = JCS_EXT_RGBA;
    if (bitmap == nullptr) state->scale_denom = 8;
    if (bitmap == nullptr && state->jpeg_color_space == JCS_YCbCr) state->out_color_space = JCS_GRAYSCALE;
    jpeg_start_decompress(state);
    JSAMPARRAY spare = state->mem->alloc_sarray(reinterpret_cast<j_common_ptr>(state), JPOOL_IMAGE,
                                                state->output_width * state->output_components, 1);
    while (state->output_scanline < state->output_height) {
        JSAMPROW row =
            bitmap != nullptr ? &bitmap->rgba[std::size_t{4} * state->output_scanline * info.width] : *spare;
        jpeg_read_scanlines(state, &row, 1);
    }
    jpeg_finish_decompress(state);
    return true;
}

void read_jpeg(ByteView file, Bitmap* bitmap) {
    const std::optional<ImageInfo> info = image_info(file);
    if (!info || std::uint64_t{info->width} * info->height > file.size() * most_jpeg_pixels_per_byte)
        fail("the JPEG image is cut short or damaged");
    if (bitmap != nullptr) *bitmap = blank_bitmap(info->width, info->height);
    Decoder decoder;
    const bool is_read = read_rows(decoder, file, *info, bitmap);
    jpeg_destroy_decompress(&decoder.state);
    if (!is_read) fail("the JPEG image cannot be read: {}", decoder.message.data());
}

} // namespace

Bitmap decode_jpeg(ByteView file) {
    Bitmap bitmap;
    read_jpeg(file, &bitmap);
    return bitmap;
}

void check_jpeg(ByteView file) {
    read_jpeg(file, nullptr);
}

Bytes encode_jpeg(const Bitmap& bitmap, int quality, bool subsamples_chroma) {
    JpegEncoder encoder;
    const bool is_written = write_rows(encoder, bitmap, quality, subsamples_chroma);
    jpeg_destroy_compress(&encoder.state);
    if (!is_written) fail("cannot encode a JPEG image: {}", encoder.message.data());
    const std::unique_ptr<unsigned char, void (*)(void*)> file(encoder.file, std::free);
    return {file.get(), file.get() + encoder.size};
}

} // namespace morphkit
