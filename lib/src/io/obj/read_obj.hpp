#pragma once

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// Reads the content of an OBJ file. Its materials are sought beside `path`. Throws `Error`.
Loaded read_obj(ByteView bytes, const fs::path& path, const ReadOptions& options);

} // namespace morphkit
