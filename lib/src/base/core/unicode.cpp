#include "base/core/unicode.hpp"

#include <algorithm>

#include <boost/locale/encoding_utf.hpp>

#include "base/core/text.hpp"

namespace morphkit {

std::string valid_utf8(std::string_view text) {
    namespace utf = boost::locale::utf;
    std::string result;
    result.reserve(text.size());
    for (const char *at = text.data(), *end = at + text.size(); at != end;) {
        const char* start = std::find_if(at, end, [](unsigned char byte) { return byte >= 0x80; });
        result.append(at, start);
        if ((at = start) == end) break;
        utf::code_point code = utf::utf_traits<char>::decode(at, end);
        if (code == utf::illegal || code == utf::incomplete) {
            code = static_cast<unsigned char>(*start);
            at = start + 1;
        }
        utf::utf_traits<char>::encode(code, std::back_inserter(result));
    }
    return result;
}

std::string decoded_text(ByteView bytes) {
    const std::string_view text = as_text(bytes);
    if (!text.starts_with("\xFF\xFE") && !text.starts_with("\xFE\xFF"))
        return valid_utf8(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    const std::size_t high = bytes[0] == 0xFE ? 0 : 1;
    std::u16string units;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2)
        units += static_cast<char16_t>(bytes[at + high] << 8 | bytes[at + 1 - high]);
    return boost::locale::conv::utf_to_utf<char>(units);
}

} // namespace morphkit
