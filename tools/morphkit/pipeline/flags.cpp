#include "pipeline/flags.hpp"

#include <algorithm>
#include <cmath>

#include "base/core/fail.hpp"
#include "base/core/numbers.hpp"
#include "base/core/text.hpp"

namespace morphkit::cli {

Flags::Flag& Flags::custom(std::string name, std::function<void(const std::string&)> set,
                           std::string placeholder, std::string help) {
    return flags_.emplace_back(Flag{
        std::move(name), std::move(help), std::move(placeholder), Kind::value, std::move(set), {}, group_});
}

Flags::Flag& Flags::toggle(std::string name, bool& target, std::string help) {
    const auto set = [&target](const std::string& value) {
        if (value != "true" && value != "false") fail("\"{}\" is neither true nor false", value);
        target = value == "true";
    };
    Flag& flag = custom(std::move(name), set, "", std::move(help));
    flag.kind = Kind::toggle;
    return flag;
}

Flags::Flag& Flags::text(std::string name, std::string& target, std::string placeholder, std::string help) {
    return custom(
        std::move(name), [&target](const std::string& value) { target = value; }, std::move(placeholder),
        std::move(help));
}

Flags::Flag& Flags::path(std::string name, fs::path& target, std::string help) {
    Flag& flag = custom(
        std::move(name), [&target](const std::string& value) { target = value; }, "PATH", std::move(help));
    flag.role = PathRole::input;
    flag.is_required = !flag.name.starts_with('-');
    return flag;
}

Flags::Flag& Flags::paths(std::string name, std::vector<fs::path>& target, std::string help) {
    Flag& flag = custom(
        std::move(name), [&target](const std::string& value) { target.emplace_back(value); }, "PATH",
        std::move(help));
    flag.kind = Kind::list;
    flag.role = PathRole::input;
    flag.is_required = !flag.name.starts_with('-');
    return flag;
}

Flags::Flag& Flags::list(std::string name, std::vector<std::string>& target, std::string placeholder,
                         std::string help) {
    const auto set = [&target](const std::string& value) {
        for (const std::string_view item : split(value, ','))
            if (!trimmed(item).empty()) target.emplace_back(trimmed(item));
    };
    Flag& flag = custom(std::move(name), set, std::move(placeholder), std::move(help));
    flag.kind = Kind::list;
    return flag;
}

Flags::Flag& Flags::pairs(std::string name, const std::function<void(std::string_view, float)>& add,
                          std::string help) {
    const auto set = [add](const std::string& value) {
        for (const std::string_view item : split(value, ',')) {
            const std::size_t sign = item.rfind('=');
            if (sign == std::string_view::npos || sign == 0) fail("it takes NAME=WEIGHT, not \"{}\"", item);
            add(trimmed(item.substr(0, sign)),
                static_cast<float>(parse_number(std::string(trimmed(item.substr(sign + 1))))));
        }
    };
    Flag& flag = custom(std::move(name), set, "NAME=WEIGHT", std::move(help));
    flag.kind = Kind::list;
    return flag;
}

Flags::Flag& Flags::one_of(std::string name, const std::vector<std::string>& words,
                           const std::function<void(std::size_t)>& choose, std::string help) {
    const auto set = [words, choose](const std::string& value) {
        const auto found = std::ranges::find(words, value);
        if (found == words.end()) fail("\"{}\" is not one of {}", value, joined(words));
        choose(found - words.begin());
    };
    return custom(std::move(name), set, joined(words, "|"), std::move(help));
}

Flags::Flag& Flags::table(std::string key, std::function<void(const nlohmann::json&)> set) {
    return flags_.emplace_back(
        Flag{.name = "--" + std::move(key), .kind = Kind::table, .set_table = std::move(set)});
}

double Flags::parse_number(const std::string& text) {
    double value = 0;
    const auto [end, error] = parse_double(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
        fail("\"{}\" is not a number", text);
    return value;
}

double Flags::parse_amount(const std::string& text) {
    const double value = parse_number(text);
    if (value < 0) fail("{} is below zero", text);
    return value;
}

std::uint32_t Flags::parse_count(const std::string& text) {
    const double value = parse_amount(text);
    if (value != std::floor(value) || value > 2e9) fail("{} is not a whole number up to two billion", text);
    return static_cast<std::uint32_t>(value);
}

std::uint64_t Flags::parse_size(const std::string& text) {
    return parse_bytes(text);
}

std::string config_key(const std::string& flag_name) {
    const std::size_t dashes = flag_name.rfind("--");
    return dashes == std::string::npos ? "" : flag_name.substr(dashes + 2);
}

} // namespace morphkit::cli
