#pragma once

#include "io/images/yuv.hpp"
#include "ops/compress/textures/readings.hpp"

namespace morphkit {

/// A mosaic of an image's tiles, on which an encoding errs about as it does on the whole.
class TextureSample {
public:
    /// None for an image so small that the whole is as quickly tried.
    static std::optional<TextureSample> of(const Bitmap& source, std::span<const Reading> readings);

    /// The same tiles of an image of the same size. That of a `YuvImage` has no alpha.
    Bitmap cut(const Bitmap& whole) const;
    YuvImage cut(const YuvImage& whole) const;

    Bitmap source;
    std::vector<Reading> readings;
    double share = 0; ///< Of the tiles in use.

private:
    /// For a plane at full or at half size.
    Bytes cut(const Bytes& plane, std::size_t width, std::size_t texel_bytes, std::size_t shrink) const;

    std::vector<std::array<std::uint32_t, 2>> corners_;
};

} // namespace morphkit
