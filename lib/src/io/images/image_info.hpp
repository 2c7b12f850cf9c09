#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/core/files.hpp"

namespace morphkit {

struct ImageInfo {
    std::string_view mime_type;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    bool may_have_alpha = false;
};

/// What the header of a PNG, JPEG, WebP or KTX2 file says. Nothing for other formats or a broken header.
std::optional<ImageInfo> image_info(ByteView file);

/// KTX2 stays compressed on the GPU. Mipmaps add a third.
inline std::uint64_t gpu_bytes_of(const ImageInfo& image) {
    return std::uint64_t{image.width} * image.height * (image.mime_type == "image/ktx2" ? 1 : 4) * 4 / 3;
}

} // namespace morphkit
