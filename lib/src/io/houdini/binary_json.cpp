#include "io/houdini/binary_json.hpp"

#include <cstring>
#include <map>

#include <blosc.h>

#include "base/core/fail.hpp"
#include "base/core/unicode.hpp"
#include "io/images/byte_reader.hpp"
#include <utility>

namespace morphkit::houdini {
namespace {

constexpr std::string_view binary_magic = "\x7FNSJb";

enum Token : std::uint8_t {
    null = 0x00,
    bits = 0x10,
    int8 = 0x11,
    int16 = 0x12,
    int32 = 0x13,
    int64 = 0x14,
    half = 0x18,
    float32 = 0x19,
    float64 = 0x1A,
    uint8 = 0x21,
    uint16 = 0x22,
    reference = 0x26,
    string = 0x27,
    definition = 0x2B,
    forgetting = 0x2D,
    no = 0x30,
    yes = 0x31,
    uniform = 0x40,
};

class BinaryJsonParser {
public:
    BinaryJsonParser(ByteView bytes, const Limits& limits) : rest_(bytes), limits_(limits) {}

    Json parse() { return value(token(), 1); }

private:
    ByteView take(std::uint64_t size) {
        if (size > rest_.size()) fail("the Houdini file is cut short or damaged");
        return std::exchange(rest_, rest_.subspan(size)).first(size);
    }

    template <typename T>
    T number() {
        T result;
        std::memcpy(&result, take(sizeof result).data(), sizeof result);
        return result;
    }

    std::uint64_t length() {
        const auto first = number<std::uint8_t>();
        if (first < 0xF1) return first;
        if (first != 0xF2 && first != 0xF4 && first != 0xF8)
            fail("the Houdini file is damaged: a length is unreadable");
        return first == 0xF2   ? number<std::uint16_t>()
               : first == 0xF4 ? number<std::uint32_t>()
                               : number<std::uint64_t>();
    }

    void spend(std::uint64_t bytes) {
        check_limit(spent_ += bytes, limits_.decoded_bytes, "decoded bytes", "decoded_bytes");
    }

    std::uint8_t token() {
        for (;;) {
            const auto next = number<std::uint8_t>();
            if (next != definition && next != forgetting) return next;
            const std::uint64_t id = length();
            spend(sizeof(Json) * 4);
            strings_[id] = next == definition ? as_text(take(length())) : "";
        }
    }

    double half_number() {
        const auto stored = number<std::uint16_t>();
        const int exponent = stored >> 10U & 31U, fraction = stored & 1023U;
        return std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25) *
               (stored >> 15U != 0 ? -1 : 1);
    }

    Json uniform_array(std::uint64_t depth) {
        const auto element = number<std::uint8_t>();
        const std::uint64_t count = length();
        if (count / 8 > rest_.size() || element == null || element >= no)
            fail("the Houdini file is cut short or damaged");
        Json list = Json::array();
        std::uint32_t word = 0;
        for (std::uint64_t i = 0; i < count; ++i) {
            if (element == bits && i % 32 == 0) word = number<std::uint32_t>();
            list.push_back(element == bits ? value((word >> i % 32 & 1U) != 0 ? yes : no, depth)
                                           : value(element, depth));
        }
        return list;
    }

    Json text(std::string_view letters) {
        spend(letters.size() + sizeof(std::string));
        return letters;
    }

    Json value(std::uint8_t kind, std::uint64_t depth) {
        check_limit(depth, limits_.nesting, "levels of nesting", "nesting");
        spend(sizeof(Json));
        switch (kind) {
        case null: return nullptr;
        case no:
        case yes: return kind == yes;
        case bits: return number<std::uint8_t>() != 0;
        case int8: return number<std::int8_t>();
        case int16: return number<std::int16_t>();
        case int32: return number<std::int32_t>();
        case int64: return number<std::int64_t>();
        case uint8: return number<std::uint8_t>();
        case uint16: return number<std::uint16_t>();
        case half: return half_number();
        case float32: return number<float>();
        case float64: return number<double>();
        case string: return text(as_text(take(length())));
        case reference: return text(strings_[length()]);
        case uniform: return uniform_array(depth);
        case '[':
        case '{': {
            // A map is read as Houdini's other objects are stored: a list of keys and values.
            Json list = Json::array();
            for (std::uint8_t next = token(); next != static_cast<std::uint8_t>(kind == '[' ? ']' : '}');
                 next = token())
                list.push_back(value(next, depth + 1));
            return list;
        }
        default: fail("the Houdini file is damaged: it has the unknown token {:#x}", kind);
        }
    }

    ByteView rest_;
    const Limits& limits_;
    std::uint64_t spent_ = 0;
    std::map<std::uint64_t, std::string_view> strings_;
};

/// "scf1", metadata, Blosc chunks, an index, the index's length and "1fcs".
Bytes unpacked(ByteView file, const Limits& limits) {
    constexpr std::size_t frame_bytes = 12;
    const auto length_at = [&](std::size_t at) {
        return std::uint64_t{big_endian_at(file, at, 4)} << 32U | big_endian_at(file, at + 4, 4);
    };
    if (file.size() < 2 * frame_bytes || !as_text(file).ends_with("1fcs"))
        fail("the Houdini file is cut short");
    const std::uint64_t room = file.size() - 2 * frame_bytes, metadata = length_at(4),
                        index = length_at(file.size() - frame_bytes);
    if (metadata > room || index > room - metadata)
        fail("the Houdini file is damaged: its sizes do not add up");
    Bytes plain;
    for (ByteView chunks = file.subspan(frame_bytes + metadata, room - metadata - index); !chunks.empty();) {
        const std::size_t size = little_endian_at(chunks, 12, 4), start = plain.size();
        std::size_t plain_size = 0;
        if (size < BLOSC_MIN_HEADER_LENGTH || size > chunks.size() ||
            blosc_cbuffer_validate(chunks.data(), size, &plain_size) != 0)
            fail("the Houdini file is damaged: a compressed chunk is not whole");
        check_limit(start + plain_size, limits.decoded_bytes, "decoded bytes", "decoded_bytes");
        plain.resize(start + plain_size);
        if (plain_size > 0 &&
            std::cmp_not_equal(blosc_decompress_ctx(chunks.data(), &plain[start], plain_size, 1), plain_size))
            fail("the Houdini file is damaged: a chunk does not decompress");
        chunks = chunks.subspan(size);
    }
    return plain;
}

} // namespace

Json parse_document(ByteView bytes, const Limits& limits) {
    const Bytes inner = as_text(bytes).starts_with("scf1") ? unpacked(bytes, limits) : Bytes{};
    if (as_text(bytes).starts_with("scf1")) bytes = inner;
    const std::string_view text = as_text(bytes);
    if (text.starts_with(binary_magic))
        return BinaryJsonParser(bytes.subspan(binary_magic.size()), limits).parse();
    if (text.starts_with("Bgeo") || text.starts_with("PGEOMETRY"))
        fail("this is Houdini's classic geometry, from before version 12; save it again as .bgeo");
    if (text.starts_with("\x7F"
                         "bJSN"))
        fail("this is big-endian Houdini geometry; save it again on a PC");
    check_limit(std::uint64_t{text.size()} / 2 * sizeof(Json) / 4, limits.decoded_bytes, "decoded bytes",
                "decoded_bytes");
    return parse_json(decoded_text(bytes), limits.nesting);
}

} // namespace morphkit::houdini
