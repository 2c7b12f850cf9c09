#include "core/base64.hpp"

#include <array>
#include <cctype>

#include "core/fail.hpp"

namespace morphkit {
namespace {

constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

} // namespace

Bytes decode_base64(std::string_view text) {
    std::array<int, 256> value_of{};
    value_of.fill(-1);
    for (int i = 0; i < 64; ++i) value_of[static_cast<unsigned char>(alphabet[i])] = i;

    Bytes bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    std::uint32_t bits = 0, bit_count = 0;
    for (const unsigned char letter : text) {
        if (letter == '=' || std::isspace(letter) != 0) continue;
        if (value_of[letter] < 0) fail("embedded data is not valid base64");
        bits = bits << 6 | value_of[letter];
        bit_count += 6;
        if (bit_count >= 8) bytes.push_back(static_cast<std::uint8_t>(bits >> (bit_count -= 8)));
    }
    return bytes;
}

std::string encode_base64(ByteView bytes) {
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < count; ++i) bits |= std::uint32_t{bytes[at + i]} << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) text += i <= count ? alphabet[bits >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

} // namespace morphkit
