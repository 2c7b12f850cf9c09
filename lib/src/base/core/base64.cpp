#include "base/core/base64.hpp"

#include <array>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "base/core/fail.hpp"

namespace morphkit {

namespace iterators = boost::archive::iterators;

// Boost's decoder would take a fifth of the time of reading a text FBX file with a texture in it.
Bytes decode_base64(std::string_view text) {
    static constexpr std::uint8_t ignored = 64, invalid = 65;
    static constexpr auto digits = [] {
        constexpr std::string_view letters =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<std::uint8_t, 256> values{};
        values.fill(invalid);
        for (const char letter : std::string_view("= \t\n\v\f\r")) values[letter] = ignored;
        for (std::size_t i = 0; i < letters.size(); ++i) values[letters[i]] = static_cast<std::uint8_t>(i);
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
    using Encoder = iterators::base64_from_binary<iterators::transform_width<const std::uint8_t*, 6, 8>>;
    std::string text(Encoder(bytes.data()), Encoder(bytes.data() + bytes.size()));
    text.resize((text.size() + 3) / 4 * 4, '=');
    return text;
}

} // namespace morphkit
