#include <memory>

#include <webp/decode.h>
#include <webp/encode.h>

#include "base/core/fail.hpp"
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

/// A lossy encoding leaves the picture in YUV, ready for the next.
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

} // namespace

Bitmap decode_webp(ByteView file) {
    int width = 0, height = 0;
    if (WebPGetInfo(file.data(), file.size(), &width, &height) == 0)
        fail("the WebP image has a damaged header");
    Bitmap bitmap = blank_bitmap(width, height);
    if (WebPDecodeRGBAInto(file.data(), file.size(), bitmap.rgba.data(), bitmap.rgba.size(), 4 * width) ==
        nullptr)
        fail("the WebP image is cut short or damaged");
    return bitmap;
}

std::function<Bytes(int quality)> lossy_webp_encoder(const Bitmap& bitmap) {
    return [picture = std::shared_ptr<WebPPicture>(picture_of(bitmap))](int quality) {
        WebPConfig config;
        WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, static_cast<float>(quality));
        // Noise shaping trades squared error, which is what is bounded here, for looks.
        config.sns_strength = 0;
        config.use_sharp_yuv = 1;
        return encode_webp(*picture, config);
    };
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
