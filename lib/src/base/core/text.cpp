#include "base/core/text.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/core/fail.hpp"
#include "base/core/numbers.hpp"

namespace morphkit {
namespace {

char lower_letter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

} // namespace

std::string lower_case(std::string_view text) {
    std::string result(text);
    std::transform(result.begin(), result.end(), result.begin(), lower_letter);
    return result;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        pieces.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return pieces;
}

std::string joined(std::span<const std::string> items, std::string_view separator) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) text.append(i > 0 ? separator : "").append(items[i]);
    return text;
}

bool matches_glob(std::string_view text, std::string_view glob) {
    std::size_t t = 0, g = 0, after_star = 0, retry_at = 0;
    while (t < text.size()) {
        if (g < glob.size() && glob[g] == '*') {
            after_star = ++g;
            retry_at = t;
        } else if (g < glob.size() && (glob[g] == '?' || lower_letter(glob[g]) == lower_letter(text[t]))) {
            ++g;
            ++t;
        } else if (after_star > 0) {
            g = after_star;
            t = ++retry_at;
        } else {
            return false;
        }
    }
    return glob.find_first_not_of('*', g) == std::string_view::npos;
}

bool matches_any_glob(std::string_view text, std::span<const std::string> globs) {
    return std::ranges::any_of(globs, [&](const std::string& glob) { return matches_glob(text, glob); });
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        std::swap(older, previous);
        std::swap(previous, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

std::string nearest_match(std::string_view text, std::span<const std::string> candidates) {
    const auto distance = [&](const std::string& other) {
        return edit_distance(lower_case(text), lower_case(other));
    };
    return candidates.empty() ? std::string() : *std::ranges::min_element(candidates, {}, distance);
}

std::string printable(std::string_view text) {
    const std::string valid = valid_utf8(text);
    std::string result;
    for (std::size_t i = 0; i < valid.size(); ++i) {
        const auto byte = [&] { return static_cast<unsigned char>(valid[i]); };
        const bool is_c1_control = byte() == 0xC2 && static_cast<unsigned char>(valid[i + 1]) < 0xA0;
        if (is_c1_control) ++i;
        if (is_c1_control || byte() < 0x20 || byte() == 0x7F)
            result += fmt::format("\\x{:02x}", byte());
        else
            result += valid[i];
    }
    return result;
}

std::string xml_escaped(std::string_view text) {
    std::string escaped;
    for (const char letter : printable(text))
        escaped += letter == '&'   ? "&amp;"
                   : letter == '<' ? "&lt;"
                   : letter == '>' ? "&gt;"
                   : letter == '"' ? "&quot;"
                                   : std::string(1, letter);
    // XML 1.0 has no way to write U+FFFE and U+FFFF.
    for (const std::string_view forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
        for (std::size_t at = 0; (at = escaped.find(forbidden, at)) != std::string::npos;)
            escaped.replace(at, forbidden.size(), "?");
    return escaped;
}

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural) {
    if (count == 1) return fmt::format("1 {}", noun);
    return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

std::string format_bytes(std::uint64_t bytes) {
    if (bytes < 1000) return fmt::format("{} B", bytes);
    constexpr std::array units{"KB", "MB", "GB", "TB"};
    double size = static_cast<double>(bytes) / 1000;
    std::size_t unit = 0;
    for (; size >= 999.5 && unit + 1 < units.size(); ++unit) size /= 1000;
    return fmt::format("{:.{}f} {}", size, size < 9.995 ? 2 : size < 99.95 ? 1 : 0, units[unit]);
}

std::uint64_t parse_bytes(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, double>, 11> units{{
        {"", 1},
        {"b", 1},
        {"k", 1e3},
        {"kb", 1e3},
        {"m", 1e6},
        {"mb", 1e6},
        {"g", 1e9},
        {"gb", 1e9},
        {"kib", 1 << 10},
        {"mib", 1 << 20},
        {"gib", 1 << 30},
    }};
    text = trimmed(text);
    double number = -1;
    const char* end = parse_double(text.data(), text.data() + text.size(), number).ptr;
    const std::string unit = lower_case(trimmed(text.substr(end - text.data())));
    for (const auto& [name, factor] : units)
        if (name == unit && number >= 0 && number * factor < 1e18) return std::llround(number * factor);
    fail("\"{}\" is not a size; write it as 2048, 500KB or 1.5MB", text);
}

} // namespace morphkit
