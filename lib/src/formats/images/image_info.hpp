#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/files.hpp"

namespace morphkit {

struct ImageInfo {
    std::string_view mime_type;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    bool may_have_alpha = false;
};

/// What the header of a PNG, JPEG, WebP or KTX2 file says. Nothing for other formats or a broken header.
std::optional<ImageInfo> image_info(ByteView file);

} // namespace morphkit
