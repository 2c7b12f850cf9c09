#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace morphkit {

/// The ways to say one thing, each as words with spaces between.
using Readings = std::vector<std::string>;

/// For digits that may hold commas, points and colons: the pieces between which a speaker may pause.
std::vector<Readings> number_readings(std::string_view number, bool is_ordinal);

} // namespace morphkit
