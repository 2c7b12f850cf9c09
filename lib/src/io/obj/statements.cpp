#include "io/obj/statements.hpp"

#include <algorithm>
#include <string>

#include "base/core/fail.hpp"
#include "base/core/numbers.hpp"
#include "base/core/text.hpp"

namespace morphkit::obj {
namespace {

bool is_blank(char letter) {
    return static_cast<unsigned char>(letter) <= ' ';
}

} // namespace

void for_each_statement(std::string_view text, const std::function<void(const Statement&)>& visit) {
    const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
    std::string continued;
    for (std::size_t number = 1; !text.empty(); ++number) {
        std::string_view line = text.substr(0, text.find(line_end));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        line = trimmed(line);
        if (line.starts_with('#')) continue;
        if (line.ends_with('\\') && !text.empty()) {
            continued.append(line).back() = ' ';
            continue;
        }
        if (!continued.empty()) line = continued.append(line);
        if (const std::string_view keyword = take_word(line); !keyword.empty())
            visit({keyword, trimmed(line), number});
        continued.clear();
    }
}

std::string_view take_word(std::string_view& text) {
    while (!text.empty() && is_blank(text[0])) text.remove_prefix(1);
    const std::string_view word = text.substr(0, std::ranges::find_if(text, is_blank) - text.begin());
    text.remove_prefix(word.size());
    return word;
}

bool take_number(std::string_view& text, double& number) {
    const char *first = text.data(), *last = first + text.size();
    while (first != last && (is_blank(*first) || *first == '+')) ++first;
    const auto [end, error] = parse_double(first, last, number);
    if (error != std::errc() || (end != last && !is_blank(*end) && *end != '#')) return false;
    text.remove_prefix(end - text.data());
    return true;
}

Vec3 take_position(std::string_view& text, std::size_t line) {
    Vec3 position;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        double coordinate = 0;
        if (!take_number(text, coordinate) || !std::isfinite(static_cast<float>(coordinate)))
            fail("the vertex on line {} is not three finite numbers", line);
        position[axis] = static_cast<float>(coordinate);
    }
    return position;
}

} // namespace morphkit::obj
