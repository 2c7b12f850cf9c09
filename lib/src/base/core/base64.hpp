#pragma once

#include <string>

#include "base/core/files.hpp"

namespace morphkit {

/// Skips padding and white space. Throws `Error` for any other letter that base64 lacks.
Bytes decode_base64(std::string_view text);

std::string encode_base64(ByteView bytes);

} // namespace morphkit
