#include "io/materials/portable.hpp"

#include "io/images/decode.hpp"
#include "io/images/image_info.hpp"

namespace morphkit {

Bytes portable_image(const Image& image) {
    const std::optional<ImageInfo> info = image_info(image.bytes);
    if (info && (info->mime_type == "image/png" || info->mime_type == "image/jpeg")) return image.bytes;
    return info && info->mime_type == "image/webp" ? encode_png(decode_image(image.bytes)) : Bytes{};
}

Vec3d colour_at(const Json& json, const std::string& pointer, double fallback) {
    return {number_at(json, pointer + "/0", fallback), number_at(json, pointer + "/1", fallback),
            number_at(json, pointer + "/2", fallback)};
}

} // namespace morphkit
