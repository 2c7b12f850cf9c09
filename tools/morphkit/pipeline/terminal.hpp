#pragma once

#include <string>
#include <string_view>

#include "base/platform/system_files.hpp"

namespace morphkit::cli {

using morphkit::prepare_streams;

enum class Colour { red, yellow, green, dim, bold };

std::string coloured(std::string_view text, Colour colour);
std::string without_colour(std::string_view text);

/// To stdout, in colour only on a terminal and without NO_COLOR. Throws `Error` if it cannot be written.
void print_result(std::string_view text);
bool has_printed_result();

/// One line each to stderr, with control characters escaped.
void print_error(std::string_view message);
void print_remark(std::string_view message);

} // namespace morphkit::cli
