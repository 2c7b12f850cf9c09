#pragma once

#include <cstdint>

#include "base/core/files.hpp"

namespace morphkit {

/// Four bytes a pixel, rows from the top, alpha not multiplied in.
struct Bitmap {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    Bytes rgba;

    friend bool operator==(const Bitmap&, const Bitmap&) = default;
};

enum class PngEffort { quick, small };

/// An opaque bitmap is stored without alpha.
Bytes encode_png(const Bitmap& bitmap, PngEffort effort = PngEffort::quick);

/// Reads any depth and colour type. Gamma and colour profiles are ignored, as in glTF. Throws `Error`.
Bitmap decode_png(ByteView file);

} // namespace morphkit
