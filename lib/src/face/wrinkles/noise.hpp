#pragma once

#include <cstdint>

#include "morphkit/math.hpp"

// Random numbers that are the same on every system and in any order of asking.
namespace morphkit {

/// The finaliser of SplitMix64.
inline std::uint64_t scrambled(std::uint64_t key) {
    key = (key ^ (key >> 30)) * 0xBF58476D1CE4E5B9U;
    key = (key ^ (key >> 27)) * 0x94D049BB133111EBU;
    return key ^ (key >> 31);
}

/// Three numbers from 0 to 1.
inline Vec3 random_triple(std::uint64_t key) {
    const std::uint64_t bits = scrambled(key + 0x9E3779B97F4A7C15U);
    const auto part = [&](int shift) { return static_cast<float>((bits >> shift) & 0xFFFFF) / 0x100000; };
    return {part(0), part(20), part(40)};
}

inline Vec3 floored(Vec3 v) {
    return {std::floor(v.x), std::floor(v.y), std::floor(v.z)};
}

/// Names a cell of a grid by its whole coordinates.
inline std::uint64_t cell_key(Vec3 cell) {
    const auto bits = [](float x) { return static_cast<std::uint64_t>(std::llround(x)) & 0x1FFFFF; };
    return bits(cell.x) | bits(cell.y) << 21 | bits(cell.z) << 42;
}

} // namespace morphkit
