#include <memory>

#include <webp/decode.h>
#include <webp/encode.h>

#include "base/core/fail.hpp"
#include "io/images/byte_reader.hpp"
#include "io/images/decode.hpp"
#include "io/images/encode.hpp"

namespace morphkit {
namespace {

using Picture = std::unique_ptr<WebPPicture, void (*)(WebPPicture*)>;

Picture blank_picture(const Bitmap& like) {
    Picture picture(new WebPPicture(), [](WebPPicture* own) {
        WebPPictureFree(own);
        delete own;
    });
    WebPPictureInit(picture.get());
    picture->use_argb = 1;
    picture->width = static_cast<int>(like.width);
    picture->height = static_cast<int>(like.height);
    return picture;
}

Picture picture_of(const Bitmap& bitmap) {
    Picture picture = blank_picture(bitmap);
    if (WebPPictureImportRGBA(picture.get(), bitmap.rgba.data(), 4 * picture->width) == 0)
        fail("cannot encode a WebP image of {} by {} pixels", bitmap.width, bitmap.height);
    return picture;
}

Bytes encode_webp(WebPPicture& picture, WebPConfig config) {
    // Filtering and mipmaps read the colour of clear texels.
    config.exact = 1;
    Bytes file;
    picture.custom_ptr = &file;
    picture.writer = [](const std::uint8_t* data, std::size_t size, const WebPPicture* from) {
        Bytes& to = *static_cast<Bytes*>(from->custom_ptr);
        to.insert(to.end(), data, data + size);
        return 1;
    };
    const bool is_encoded = WebPEncode(&config, &picture) != 0;
    picture.custom_ptr = nullptr;
    if (!is_encoded) fail("cannot encode a WebP image of {} by {} pixels", picture.width, picture.height);
    return file;
}

Bitmap decoded_webp(ByteView file, bool deblocks) {
    WebPDecoderConfig config;
    WebPInitDecoderConfig(&config);
    if (WebPGetFeatures(file.data(), file.size(), &config.input) != VP8_STATUS_OK)
        fail("the WebP image has a damaged header");
    Bitmap bitmap = blank_bitmap(config.input.width, config.input.height);
    config.options.bypass_filtering = deblocks ? 0 : 1;
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {bitmap.rgba.data(), 4 * config.input.width, bitmap.rgba.size()};
    if (WebPDecode(file.data(), file.size(), &config) != VP8_STATUS_OK)
        fail("the WebP image is cut short or damaged");
    return bitmap;
}

/// The file's bytes before its last chunk, which holds the colours.
ByteView before_colours(ByteView file) {
    constexpr std::size_t riff_header_bytes = 12, chunk_header_bytes = 8;
    std::size_t at = riff_header_bytes;
    while (as_text(file.subspan(at, 4)) != "VP8 ")
        at += chunk_header_bytes + (little_endian_at(file, at + 4, 4) + 1) / 2 * 2;
    return file.first(at);
}

} // namespace

Bitmap decode_webp(ByteView file) {
    return decoded_webp(file, true);
}

Bitmap decode_webp_unfiltered(ByteView file) {
    return decoded_webp(file, false);
}

Bytes encode_lossy_webp(const YuvImage& image, float quality, Deblocking deblocking, ByteView earlier) {
    // The encoder only reads the planes.
    const auto plane = [](const Bytes& bytes) { return const_cast<std::uint8_t*>(bytes.data()); };
    const Picture picture = blank_picture({image.width, image.height});
    picture->use_argb = 0;
    picture->y = plane(image.y);
    picture->u = plane(image.u);
    picture->v = plane(image.v);
    picture->y_stride = picture->a_stride = picture->width;
    picture->uv_stride = (picture->width + 1) / 2;
    if (!image.alpha.empty() && earlier.empty()) {
        picture->colorspace = WEBP_YUV420A;
        picture->a = plane(image.alpha);
    }
    WebPConfig config;
    WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, quality);
    // Noise shaping trades squared error, which is what is bounded here, for looks. Segments serve only that.
    config.sns_strength = 0;
    config.segments = 1;
    config.filter_sharpness = deblocking == Deblocking::light ? 7 : 0;
    if (deblocking == Deblocking::off) config.filter_strength = 0;
    // The blocks' modes must fit 512 KB. Until they do, libwebp halves their allowance and starts again, so
    // a huge image skips two such passes.
    constexpr std::size_t huge_texels = std::size_t{1} << 25;
    if (image.y.size() > huge_texels) config.partition_limit = 50;
    Bytes file = encode_webp(*picture, config);
    if (earlier.empty()) return file;
    const ByteView head = before_colours(earlier),
                   colours = ByteView(file).subspan(before_colours(file).size());
    Bytes joined(head.begin(), head.end());
    joined.insert(joined.end(), colours.begin(), colours.end());
    for (std::size_t k = 0; k < 4; ++k)
        joined[4 + k] = static_cast<std::uint8_t>((joined.size() - 8) >> 8 * k);
    return joined;
}

Bytes encode_lossless_webp(const Bitmap& bitmap, int quality) {
    constexpr int effort = 3;
    WebPConfig config;
    WebPConfigInit(&config);
    WebPConfigLosslessPreset(&config, effort);
    config.near_lossless = quality;
    return encode_webp(*picture_of(bitmap), config);
}

Bitmap resized(const Bitmap& bitmap, std::uint32_t width, std::uint32_t height) {
    Bitmap result = blank_bitmap(width, height);
    // The rescaler would weight colour by alpha, so each goes through it as an opaque picture.
    for (const bool is_alpha : {false, true}) {
        const Picture picture = blank_picture(bitmap);
        if (WebPPictureAlloc(picture.get()) == 0) throw std::bad_alloc();
        const std::size_t first = is_alpha ? 3 : 0, count = is_alpha ? 1 : 3;
        for (std::size_t texel = 0; texel < bitmap.rgba.size() / 4; ++texel) {
            picture->argb[texel] = 0xFF000000;
            for (std::size_t k = 0; k < count; ++k)
                picture->argb[texel] |= bitmap.rgba[4 * texel + first + k] << 8 * k;
        }
        if (WebPPictureRescale(picture.get(), static_cast<int>(width), static_cast<int>(height)) == 0)
            throw std::bad_alloc();
        for (std::size_t texel = 0; texel < result.rgba.size() / 4; ++texel)
            for (std::size_t k = 0; k < count; ++k)
                result.rgba[4 * texel + first + k] = static_cast<std::uint8_t>(picture->argb[texel] >> 8 * k);
    }
    return result;
}

} // namespace morphkit
