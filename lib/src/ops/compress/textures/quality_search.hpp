#pragma once

#include "morphkit/textures.hpp"
#include "ops/compress/textures/readings.hpp"

namespace morphkit {

struct EncodedImage {
    Bytes file;
    TexelError error;
    Bitmap decoded; ///< Only for KTX2, which `decode_image` does not read.
};

/// Whether an image file has been through a lossy codec.
bool is_lossy(ByteView file);

/// The smallest file that keeps `source` within the bounds, in the format of the options. `automatic` takes
/// in WebP, and `jpeg` stands for the better of JPEG and PNG. PNG is the last resort of all but WebP.
/// Files of `bytes_to_beat` or more are of no use, and slow trials that would give one are left out.
/// `was_lossy` says that the source has been through a lossy codec, whose noise seldom packs well without
/// loss.
std::optional<EncodedImage> smallest_encoding(const Bitmap& source, std::span<const Reading> readings,
                                              const TextureOptions& options, std::uint64_t bytes_to_beat,
                                              bool was_lossy);

} // namespace morphkit
