#include "io/pronunciation/numbers.hpp"

#include <algorithm>
#include <array>

#include "base/core/text.hpp"

namespace morphkit {
namespace {

std::string under_hundred(int number) {
    static const auto small = split("zero one two three four five six seven eight nine ten eleven twelve "
                                    "thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
                                    ' '),
                      tens = split("twenty thirty forty fifty sixty seventy eighty ninety", ' ');
    if (number < 20) return std::string(small[number]);
    return std::string(tens[number / 10 - 2]) + (number % 10 > 0 ? " " + under_hundred(number % 10) : "");
}

std::string under_thousand(int number, const std::string& link) {
    if (number < 100) return under_hundred(number);
    return under_hundred(number / 100) + " hundred" +
           (number % 100 > 0 ? link + under_hundred(number % 100) : "");
}

std::string digit_by_digit(std::string_view digits, const std::string& zero) {
    std::vector<std::string> words;
    for (const char digit : digits) words.push_back(digit == '0' ? zero : under_hundred(digit - '0'));
    return joined(words, " ");
}

std::vector<Readings> single_digits(std::string_view digits) {
    std::vector<Readings> pieces;
    for (const char digit : digits)
        pieces.push_back(digit == '0' ? Readings{"zero", "oh"} : Readings{under_hundred(digit - '0')});
    return pieces;
}

/// Up to four digits may also be a year, a room or a code.
Readings short_number_readings(const std::string& digits) {
    const int number = std::stoi(digits), high = number / 100, low = number % 100;
    Readings readings;
    for (const std::string link : {" ", " and "})
        readings.push_back(number < 1000
                               ? under_thousand(number, link)
                               : under_hundred(number / 1000) + " thousand" +
                                     (number % 1000 == 0 ? ""
                                                         : (number % 1000 < 100 ? link : " ") +
                                                               under_thousand(number % 1000, link)));
    if (high > 0) {
        if (readings[1].starts_with("one ")) readings.push_back("a" + readings[1].substr(3));
        const std::string rest = low == 0 ? "" : " " + under_hundred(low);
        readings.push_back(under_hundred(high) + " hundred" + rest);
        if (low > 0) readings.push_back(under_hundred(high) + " hundred and" + rest);
        readings.push_back(under_hundred(high) + (low == 0 ? " hundred" : low < 10 ? " oh" : "") + rest);
        if (high >= 11 && high <= 20 && number % 1000 > 9) std::swap(readings.front(), readings.back());
    }
    for (const std::string zero : {"zero", "oh"}) readings.push_back(digit_by_digit(digits, zero));
    return readings;
}

std::vector<Readings> whole_number(std::string_view written) {
    constexpr std::array scales{"", " thousand", " million", " billion", " trillion"};
    std::string digits(written);
    const bool is_grouped = std::erase(digits, ',') > 0;
    if (digits.empty()) return {};
    if (digits.size() <= 4) return {short_number_readings(digits)};
    if (digits[0] == '0' || digits.size() > 3 * scales.size() ||
        (!is_grouped && digits.size() > 6 && !digits.ends_with("000")))
        return single_digits(digits);
    digits.insert(0, (3 - digits.size() % 3) % 3, '0');
    std::vector<Readings> pieces;
    for (std::size_t at = 0; at < digits.size(); at += 3) {
        const int group = std::stoi(digits.substr(at, 3));
        const char* scale = scales[(digits.size() - at) / 3 - 1];
        if (group == 0) continue;
        pieces.push_back({under_thousand(group, " ") + scale,
                          (at > 0 && group < 100 ? "and " : "") + under_thousand(group, " and ") + scale});
    }
    return pieces;
}

std::string as_ordinal(const std::string& reading) {
    for (const auto& [cardinal, ordinal] : {std::pair<std::string_view, const char*>{"one", "first"},
                                            {"two", "second"},
                                            {"three", "third"},
                                            {"five", "fifth"},
                                            {"eight", "eighth"},
                                            {"nine", "ninth"},
                                            {"twelve", "twelfth"},
                                            {"y", "ieth"}})
        if (reading.ends_with(cardinal)) return reading.substr(0, reading.size() - cardinal.size()) + ordinal;
    return reading + "th";
}

} // namespace

std::vector<Readings> number_readings(std::string_view number, bool is_ordinal) {
    std::vector<Readings> pieces;
    for (const std::string_view field : split(number, ':')) {
        if (field == "00" && !pieces.empty()) {
            for (const std::string& hour : Readings(pieces.back()))
                pieces.back().push_back(hour + " o'clock");
            continue;
        }
        const std::vector<std::string_view> parts = split(field, '.');
        for (std::size_t p = 0; p < parts.size(); ++p) {
            std::string digits(parts[p]);
            std::erase(digits, ',');
            if (p > 0) pieces.push_back({"point"});
            std::ranges::move(p > 0 && digits.size() > 2 ? single_digits(digits) : whole_number(parts[p]),
                              std::back_inserter(pieces));
        }
    }
    if (is_ordinal && !pieces.empty())
        for (std::string& reading : pieces.back()) reading = as_ordinal(reading);
    return pieces;
}

} // namespace morphkit
