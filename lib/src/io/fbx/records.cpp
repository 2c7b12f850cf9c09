#include "io/fbx/records.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <limits>

#include "base/core/deflate.hpp"
#include "base/core/fail.hpp"
#include "base/core/numbers.hpp"
#include "base/core/text.hpp"

namespace morphkit::fbx {
namespace {

/// Deflate cannot do better, so a larger claim is false and needs no memory to find out.
constexpr std::uint64_t best_deflate_ratio = 1032;

/// A cast that is defined for every value: what does not fit becomes the nearest that does.
template <typename To, typename From>
To converted(From value) {
    if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
        if (!(value > static_cast<From>(std::numeric_limits<To>::min())))
            return std::numeric_limits<To>::min();
        if (value >= static_cast<From>(std::numeric_limits<To>::max())) return std::numeric_limits<To>::max();
    }
    return static_cast<To>(value);
}

[[noreturn]] void fail_array(const Record& record) {
    fail("the FBX array \"{}\" is damaged: it does not hold the {} numbers that it declares",
         printable(record.name), record.values[0].integer);
}

template <typename T, typename Stored>
std::vector<T> read_binary_array(const Record& record, Budget& budget) {
    const Value& array = record.values[0];
    const auto count = static_cast<std::uint64_t>(array.integer), size = count * sizeof(Stored);
    const bool is_deflated = array.kind == Value::Kind::deflated_array;
    if (size > array.data.size() * (is_deflated ? best_deflate_ratio : 1)) fail_array(record);
    budget.take(count, std::max(sizeof(T), sizeof(Stored)));
    if (count == 0) return {};

    std::vector<Stored> stored(count);
    if (!is_deflated)
        std::memcpy(stored.data(), array.data.data(), size);
    else if (!inflate_into(bytes_of(array.data), std::as_writable_bytes(std::span(stored))))
        fail_array(record);
    if constexpr (std::is_same_v<T, Stored>) {
        return stored;
    } else {
        std::vector<T> values(count);
        std::ranges::transform(stored, values.begin(), converted<T, Stored>);
        return values;
    }
}

/// `parse_number` for a caller that wants no integer, which spares most numbers a second reading.
const char* parse_real(const char* first, const char* last, Value& number) {
    if (last - first > 1 && first[0] == '0' && first[1] == ',') return first + 1;
    const std::from_chars_result read = parse_double(first, last, number.real);
    const bool is_plain =
        read.ec == std::errc() && number.real != 0 && (read.ptr == last || *read.ptr != '#');
    return is_plain ? read.ptr : parse_number(first, last, number);
}

template <typename T>
std::vector<T> read_text_array(const Record& record, Budget& budget) {
    const Value& array = record.values[0];
    const auto count = static_cast<std::uint64_t>(array.integer);
    if (count > array.data.size()) fail_array(record);
    budget.take(count, sizeof(T));
    std::vector<T> values;
    values.reserve(count);
    const char *at = array.data.data(), *end = at + array.data.size();
    while (at != end) {
        if (*at == ',' || static_cast<unsigned char>(*at) <= ' ') {
            ++at;
        } else if (*at == ';') {
            at = std::find(at, end, '\n');
        } else {
            Value number;
            const char* next =
                std::is_integral_v<T> ? parse_number(at, end, number) : parse_real(at, end, number);
            if (next == at || values.size() == count) fail_array(record);
            values.push_back(std::is_integral_v<T> ? converted<T>(number.integer)
                                                   : converted<T>(number.real));
            at = next;
        }
    }
    if (values.size() != count) fail_array(record);
    return values;
}

} // namespace

void Budget::take(std::uint64_t count, std::uint64_t bytes_each) {
    const std::uint64_t limit = limits_.decoded_bytes;
    if ((bytes_each > 0 && count > limit / bytes_each) || (taken_ += count * bytes_each) > limit)
        fail(ErrorCode::limit_exceeded,
             "the file unpacks to more than the limit of {}; Limits::decoded_bytes raises it",
             format_bytes(limit));
    addressable(taken_, "decoded bytes");
}

const Record& Record::operator[](std::string_view child) const {
    static const Record absent;
    const auto found = std::ranges::find(children, child, &Record::name);
    return found == children.end() ? absent : *found;
}

std::int64_t Record::integer(std::size_t index) const {
    return index < values.size() && values[index].kind == Value::Kind::number ? values[index].integer : 0;
}

std::string_view Record::text(std::size_t index) const {
    return index < values.size() && values[index].kind == Value::Kind::text ? values[index].data : "";
}

void check_version(std::int64_t version) {
    if (version >= 7000 && version < 8000) return;
    fail("this is FBX version {} ({}.{}), and only 7.x can be read; export it again as FBX 2014 or later, "
         "or pass it through Autodesk's FBX Converter",
         version, version / 1000, version % 1000 / 100);
}

const char* parse_number(const char* first, const char* last, Value& number) {
    const char* start = first != last && *first == '+' ? first + 1 : first;
    // Ids and times have more digits than a double holds, so whole numbers are read as such.
    auto read = std::from_chars(start, last, number.integer);
    const bool goes_on = read.ptr != last && (*read.ptr == '.' || *read.ptr == 'e' || *read.ptr == 'E');
    if (read.ec == std::errc() && !goes_on) {
        number.real = static_cast<double>(number.integer);
        return read.ptr;
    }
    read = parse_double(start, last, number.real);
    if (read.ptr == start) return first;
    // Microsoft's runtime prints 1.#INF and -1.#IND.
    if (read.ptr != last && *read.ptr == '#') {
        number.real = std::numeric_limits<double>::quiet_NaN();
        read.ptr = std::find_if(read.ptr, last, [](char c) { return c == ',' || c == '}' || c <= ' '; });
    }
    number.integer = converted<std::int64_t>(number.real);
    return read.ptr;
}

template <typename T>
std::vector<T> read_array(const Record& record, Budget& budget) {
    if (record.values.empty()) return {};
    const Value& first = record.values[0];
    if (first.kind == Value::Kind::text_array) return read_text_array<T>(record, budget);
    switch (first.element) {
    case 'f': return read_binary_array<T, float>(record, budget);
    case 'd': return read_binary_array<T, double>(record, budget);
    case 'i': return read_binary_array<T, std::int32_t>(record, budget);
    case 'l': return read_binary_array<T, std::int64_t>(record, budget);
    case 'b': return read_binary_array<T, std::uint8_t>(record, budget);
    default: break;
    }
    // Some exporters list the numbers as plain values, as FBX 6 did.
    std::vector<T> values;
    for (std::size_t i = 0; i < record.values.size(); ++i)
        values.push_back(std::is_integral_v<T> ? converted<T>(record.integer(i))
                                               : converted<T>(record.real(i)));
    return values;
}

template std::vector<double> read_array(const Record&, Budget&);
template std::vector<float> read_array(const Record&, Budget&);
template std::vector<std::int32_t> read_array(const Record&, Budget&);
template std::vector<std::int64_t> read_array(const Record&, Budget&);

} // namespace morphkit::fbx
