#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace morphkit {

/// The bytes that each item would be stored as.
struct ByteRows {
    static constexpr std::size_t block = 16;
    std::size_t width = 0; ///< A multiple of `block`.
    std::vector<std::uint8_t> bytes;

    std::size_t count() const { return bytes.size() / width; }
};

/// An order of the rows in which each differs little from the one before.
/// `hints` are pairs that are likely to be close. More `rounds` search longer.
std::vector<std::uint32_t> shortest_path_order(const ByteRows& rows,
                                               std::span<const std::pair<std::uint32_t, std::uint32_t>> hints,
                                               int rounds);

} // namespace morphkit
