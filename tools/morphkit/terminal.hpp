#pragma once

#include <string>
#include <string_view>

namespace morphkit::cli {

enum class Colour { red, yellow, green, dim, bold };

/// `text` in colour if stdout is a terminal and NO_COLOR is not set.
std::string coloured(std::string_view text, Colour colour);

/// To stdout, as it is. Throws `Error` if it cannot be written.
void print_result(std::string_view text);

/// One line each to stderr, with control characters escaped.
void print_error(std::string_view message);
void print_remark(std::string_view message);

} // namespace morphkit::cli
