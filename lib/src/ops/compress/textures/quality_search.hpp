#pragma once

#include "morphkit/textures.hpp"
#include "ops/compress/textures/readings.hpp"

namespace morphkit {

struct EncodedImage {
    Bytes file;
    Bitmap decoded;
};

/// The smallest file that keeps `source` within the bounds, in the format of the options. `automatic` takes
/// in WebP, and `jpeg` stands for the better of JPEG and PNG. PNG is the last resort of all but WebP.
/// Files of `bytes_to_beat` or more are of no use, and slow trials that would give one are left out.
std::optional<EncodedImage> smallest_encoding(const Bitmap& source, std::span<const Reading> readings,
                                              const TextureOptions& options, std::uint64_t bytes_to_beat);

} // namespace morphkit
