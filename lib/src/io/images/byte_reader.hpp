#pragma once

#include <cstdint>

#include "base/core/files.hpp"

namespace morphkit {

// Unsigned numbers of `size` bytes in an image's header. Bytes past the end read as zero.

inline std::uint32_t little_endian_at(ByteView bytes, std::size_t at, std::size_t size) {
    std::uint32_t value = 0;
    for (std::size_t i = size; i-- > 0;) value = value << 8U | (at + i < bytes.size() ? bytes[at + i] : 0U);
    return value;
}

inline std::uint32_t big_endian_at(ByteView bytes, std::size_t at, std::size_t size) {
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < size; ++i) value = value << 8U | (at + i < bytes.size() ? bytes[at + i] : 0U);
    return value;
}

} // namespace morphkit
