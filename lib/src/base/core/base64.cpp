#include "base/core/base64.hpp"

#include <array>

#include "base/core/fail.hpp"

namespace morphkit {

// Boost's iterators would take a fifth of the time of making a page, or of reading a text FBX file with a
// texture.
constexpr std::string_view base64_letters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

Bytes decode_base64(std::string_view text) {
    static constexpr std::uint8_t ignored = 64, invalid = 65;
    static constexpr auto digits = [] {
        std::array<std::uint8_t, 256> values{};
        values.fill(invalid);
        for (const char letter : std::string_view("= \t\n\v\f\r")) values[letter] = ignored;
        for (std::size_t i = 0; i < base64_letters.size(); ++i)
            values[base64_letters[i]] = static_cast<std::uint8_t>(i);
        return values;
    }();
    Bytes bytes(text.size() / 4 * 3 + 3);
    std::uint8_t* next = bytes.data();
    std::uint32_t bits = 0, bit_count = 0;
    for (const unsigned char letter : text) {
        if (digits[letter] == invalid) fail("embedded data is not valid base64");
        if (digits[letter] == ignored) continue;
        bits = bits << 6 | digits[letter];
        if ((bit_count += 6) >= 8) *next++ = static_cast<std::uint8_t>(bits >> (bit_count -= 8));
    }
    bytes.resize(next - bytes.data());
    return bytes;
}

std::string encode_base64(ByteView bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    char* next = text.data();
    std::uint32_t bits = 0, bit_count = 0;
    for (const std::uint8_t byte : bytes) {
        bits = bits << 8 | byte;
        for (bit_count += 8; bit_count >= 6;) *next++ = base64_letters[bits >> (bit_count -= 6) & 63];
    }
    if (bit_count > 0) *next = base64_letters[bits << (6 - bit_count) & 63];
    return text;
}

} // namespace morphkit
