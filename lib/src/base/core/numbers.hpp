#pragma once

#include <charconv>

namespace morphkit {

/// `std::from_chars` for a double, which not every standard library has.
std::from_chars_result parse_double(const char* first, const char* last, double& value);

} // namespace morphkit
