#pragma once

#include <array>
#include <cstdint>

namespace morphkit {

/// For a table of places or grid cells. All of its bits depend on all of the key.
inline std::uint32_t hash_of(const std::array<std::uint32_t, 3>& key) {
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
    std::uint64_t hash = 0;
    for (const std::uint32_t word : key) hash = (hash ^ hash >> 32 ^ word) * golden;
    return static_cast<std::uint32_t>(hash >> 32);
}

} // namespace morphkit
