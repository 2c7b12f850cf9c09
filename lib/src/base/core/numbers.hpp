#pragma once

#include <charconv>
#include <string>

namespace morphkit {

/// `std::from_chars` for a double, which not every standard library has.
std::from_chars_result parse_double(const char* first, const char* last, double& value);

/// For people: about so many significant digits, with no exponent and no zeros after the last decimal.
std::string plain_number(double value, int digits = 3);

} // namespace morphkit
