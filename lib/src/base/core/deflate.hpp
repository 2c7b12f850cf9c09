#pragma once

#include "base/core/files.hpp"

// Whole zlib streams in memory, through libdeflate, which takes under half of zlib's time.
namespace morphkit {

/// False unless `stream` is sound and holds exactly as many bytes as `into`.
bool inflate_into(ByteView stream, std::span<std::byte> into);

/// `level` runs from 1, the quickest, to 12.
Bytes deflated(ByteView bytes, int level);

} // namespace morphkit
