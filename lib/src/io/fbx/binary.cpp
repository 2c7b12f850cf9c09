#include <bit>
#include <cmath>
#include <cstring>

#include "base/core/fail.hpp"
#include "io/fbx/records.hpp"

namespace morphkit::fbx {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "Kaydara FBX Binary";
constexpr std::size_t byte_order_offset = 22;
constexpr int first_version_with_wide_offsets = 7500;

class BinaryParser {
public:
    BinaryParser(ByteView bytes, Budget& budget) : bytes_(as_text(bytes)), budget_(budget) {}

    RecordFile parse() {
        take(byte_order_offset);
        if (number<std::uint8_t>() != 0) fail("big-endian FBX cannot be read; export the file again on a PC");
        RecordFile file{.version = number<std::int32_t>(), .is_binary = true};
        check_version(file.version);
        is_wide_ = file.version >= first_version_with_wide_offsets;
        while (add_record(file.root, bytes_.size(), 1)) {
        }
        return file;
    }

private:
    [[noreturn]] void fail_short() const {
        fail("the FBX file is cut short or damaged: a record at byte {} runs past its {} bytes", at_,
             bytes_.size());
    }

    std::string_view take(std::uint64_t size) {
        if (size > bytes_.size() - at_) fail_short();
        at_ += size;
        return bytes_.substr(at_ - size, size);
    }

    template <typename T>
    T number() {
        T value;
        std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
        return value;
    }

    std::uint64_t offset() { return is_wide_ ? number<std::uint64_t>() : number<std::uint32_t>(); }

    static Value whole(std::int64_t value) { return {.real = static_cast<double>(value), .integer = value}; }

    static Value fractional(double value) {
        return {.real = value, .integer = std::abs(value) < 9e18 ? static_cast<std::int64_t>(value) : 0};
    }

    Value array(char element) {
        const auto count = number<std::uint32_t>(), encoding = number<std::uint32_t>();
        if (encoding > 1) fail("the FBX file is damaged: unknown array encoding at byte {}", at_);
        return {.kind = encoding == 1 ? Value::Kind::deflated_array : Value::Kind::plain_array,
                .element = element,
                .integer = count,
                .data = take(number<std::uint32_t>())};
    }

    Value value() {
        switch (const char type = number<char>()) {
        case 'B':
        case 'C':
        case 'Z': return whole(number<std::uint8_t>());
        case 'Y': return whole(number<std::int16_t>());
        case 'I': return whole(number<std::int32_t>());
        case 'L': return whole(number<std::int64_t>());
        case 'F': return fractional(number<float>());
        case 'D': return fractional(number<double>());
        case 'S':
        case 'R': return {.kind = Value::Kind::text, .data = take(number<std::uint32_t>())};
        case 'c': return array('b');
        case 'b':
        case 'i':
        case 'l':
        case 'f':
        case 'd': return array(type);
        default: fail("the FBX file is damaged: unknown value type at byte {}", at_ - 1);
        }
    }

    /// Returns false at the empty record that ends a list.
    bool add_record(Record& parent, std::uint64_t parent_end, std::uint64_t depth) {
        const std::uint64_t end = offset(), value_count = offset(), value_bytes = offset();
        const std::string_view name = take(number<std::uint8_t>());
        if (end == 0) return false;
        if (end > bytes_.size()) fail_short();
        if (end > parent_end || end < at_ || value_bytes > end - at_ || value_count > value_bytes)
            fail("the FBX file is damaged: the sizes of the record at byte {} do not add up", at_);
        check_limit(depth, budget_.limits().nesting, "levels of FBX records", "nesting");
        budget_.take(1, sizeof(Record) + value_count * sizeof(Value));

        Record& record = parent.children.emplace_back(Record{name});
        const std::uint64_t values_end = at_ + value_bytes;
        record.values.reserve(value_count);
        for (std::uint64_t i = 0; i < value_count; ++i) record.values.push_back(value());
        if (at_ > values_end)
            fail("the FBX file is damaged: values overrun their record at byte {}", values_end);
        at_ = values_end;
        while (at_ < end && add_record(record, end, depth + 1)) {
        }
        at_ = end;
        return true;
    }

    std::string_view bytes_;
    Budget& budget_;
    std::uint64_t at_ = 0;
    bool is_wide_ = false;
};

} // namespace

bool has_binary_magic(ByteView bytes) {
    return as_text(bytes).starts_with(magic);
}

RecordFile parse_binary(ByteView bytes, Budget& budget) {
    return BinaryParser(bytes, budget).parse();
}

} // namespace morphkit::fbx
