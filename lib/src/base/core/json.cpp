#include "base/core/json.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "base/core/fail.hpp"
#include "base/core/numbers.hpp"

namespace morphkit {
namespace {

// The parser needs no stack, but copying and writing a value recurse.
void check_nesting(std::string_view text, std::uint64_t limit) {
    std::int64_t depth = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char letter = text[i];
        if (letter == '"') in_string = !in_string;
        if (in_string) {
            if (letter == '\\') ++i;
        } else if (letter == '[' || letter == '{') {
            if (++depth > static_cast<std::int64_t>(limit))
                fail(ErrorCode::limit_exceeded,
                     "the JSON is nested deeper than the limit of {} levels; Limits::nesting raises it",
                     limit);
        } else if (letter == ']' || letter == '}') {
            --depth;
        }
    }
}

} // namespace

Json parse_json(std::string_view text, std::uint64_t nesting_limit) {
    check_nesting(text, nesting_limit);
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        std::string_view cause = error.what();
        cause.remove_prefix(cause.find("] ") + 2);
        fail("the JSON is damaged or cut short: {}", cause.substr(0, cause.find("; last read")));
    }
}

Json parse_kept(const std::string& kept) {
    return kept.empty() ? Json::object() : Json::parse(kept);
}

std::string dump_kept(const Json& object) {
    return object.empty() ? std::string() : dump_json(object);
}

std::string dump_json(const Json& value, int indent) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json& member(const Json& object, std::string_view key) {
    static const Json absent;
    const auto found = object.find(std::string(key));
    return found == object.end() ? absent : *found;
}

double number_or(const Json& value, double fallback) {
    return value.is_number() ? value.get<double>() : fallback;
}

double number_at(const Json& json, const std::string& pointer, double fallback) {
    const Json::json_pointer at(pointer);
    return json.contains(at) ? number_or(json[at], fallback) : fallback;
}

Json short_number(float value) {
    if (value == std::trunc(value) && std::abs(value) < 1e9F) return static_cast<std::int64_t>(value);
    std::array<char, 32> text{};
    const char* end = std::to_chars(text.data(), text.data() + text.size(), value).ptr;
    double shortest = value;
    parse_double(text.data(), end, shortest);
    return shortest;
}

} // namespace morphkit
