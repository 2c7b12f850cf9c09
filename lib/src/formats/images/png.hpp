#pragma once

#include <cstdint>

#include "core/files.hpp"

namespace morphkit {

/// Four bytes a pixel, rows from the top, alpha not multiplied in.
struct Bitmap {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    Bytes rgba;

    friend bool operator==(const Bitmap&, const Bitmap&) = default;
};

/// Favours speed over size. An opaque bitmap is stored without alpha.
Bytes encode_png(const Bitmap& bitmap);

/// Reads any depth and colour type. Gamma and colour profiles are ignored, as in glTF. Throws `Error`.
Bitmap decode_png(ByteView file);

} // namespace morphkit
