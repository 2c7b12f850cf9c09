#pragma once

#include <string_view>

namespace morphkit {

/// The release, as "major.minor.patch".
std::string_view version();

} // namespace morphkit
