#pragma once

#include "base/core/files.hpp"

namespace morphkit {

/// The size of `bytes` as a web server would send them: Brotli at quality 9.
std::uint64_t brotli_size(ByteView bytes);

/// The same, judged from evenly spread blocks that make up about `share` of the bytes.
std::uint64_t sampled_brotli_size(ByteView bytes, double share);

/// The same from a quick pass, which finds what repeats far apart, scaled by what quality 9 gains on a
/// sample.
std::uint64_t estimated_brotli_size(ByteView bytes);

} // namespace morphkit
