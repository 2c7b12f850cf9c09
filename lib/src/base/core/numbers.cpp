#include "base/core/numbers.hpp"

#include <algorithm>
#include <cmath>

#include <fast_float/fast_float.h>
#include <fmt/format.h>

namespace morphkit {

std::from_chars_result parse_double(const char* first, const char* last, double& value) {
    const auto read = fast_float::from_chars(first, last, value);
    return {read.ptr, read.ec};
}

std::string plain_number(double value, int digits) {
    const int magnitude = std::isnormal(value) ? int(std::floor(std::log10(std::abs(value)))) : 0;
    std::string text = fmt::format("{:.{}f}", value, std::max(digits - 1 - magnitude, 0));
    if (text.find('.') != std::string::npos) text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

} // namespace morphkit
