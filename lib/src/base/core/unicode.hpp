#pragma once

#include <string>

#include "base/core/files.hpp"

namespace morphkit {

/// The content of a text file as UTF-8, for every text format. It is UTF-16 if a byte order mark says so, and
/// otherwise what `valid_utf8` reads. The mark is left out.
std::string decoded_text(ByteView bytes);

} // namespace morphkit
