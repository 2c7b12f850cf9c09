#pragma once

#include "core/files.hpp"

namespace morphkit {

/// The size of `bytes` as a web server would send them: Brotli at quality 9.
std::uint64_t brotli_size(ByteView bytes);

} // namespace morphkit
