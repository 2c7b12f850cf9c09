#include "core/base64.hpp"

#include <array>
#include <cctype>

#include "core/fail.hpp"

namespace morphkit {

Bytes decode_base64(std::string_view text) {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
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

} // namespace morphkit
