#include "io/materials/portable.hpp"

#include "io/images/decode.hpp"
#include "io/images/image_info.hpp"

namespace morphkit {

Bytes portable_image(const Image& image) {
    const std::optional<ImageInfo> info = image_info(image.bytes);
    if (info && (info->mime_type == "image/png" || info->mime_type == "image/jpeg")) return image.bytes;
    return info && info->mime_type == "image/webp" ? encode_png(decode_image(image.bytes)) : Bytes{};
}

double number_at(const Json& json, const char* pointer, double fallback) {
    const Json::json_pointer at(pointer);
    return json.contains(at) && json[at].is_number() ? json[at].get<double>() : fallback;
}

Vec3d colour_at(const Json& json, const std::string& pointer, double fallback) {
    return {number_at(json, (pointer + "/0").c_str(), fallback),
            number_at(json, (pointer + "/1").c_str(), fallback),
            number_at(json, (pointer + "/2").c_str(), fallback)};
}

} // namespace morphkit
