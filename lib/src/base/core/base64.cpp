#include "base/core/base64.hpp"

#include <algorithm>
#include <cctype>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "base/core/fail.hpp"

namespace morphkit {

namespace iterators = boost::archive::iterators;

Bytes decode_base64(std::string_view text) {
    std::string letters(text);
    std::erase_if(letters, [](unsigned char letter) { return letter == '=' || std::isspace(letter) != 0; });
    Bytes bytes(letters.size() * 3 / 4);
    using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
    try {
        std::copy_n(Decoder(letters.c_str()), bytes.size(), bytes.begin());
    } catch (const iterators::dataflow_exception&) {
        fail("embedded data is not valid base64");
    }
    return bytes;
}

std::string encode_base64(ByteView bytes) {
    using Encoder = iterators::base64_from_binary<iterators::transform_width<const std::uint8_t*, 6, 8>>;
    std::string text(Encoder(bytes.data()), Encoder(bytes.data() + bytes.size()));
    text.resize((text.size() + 3) / 4 * 4, '=');
    return text;
}

} // namespace morphkit
