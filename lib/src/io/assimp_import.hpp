#pragma once

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// Reads DAE, OBJ, PLY and Assimp's other formats, chosen by the extension of `path`. Files that the input
/// refers to are opened only in its folder or under the root. Throws `Error`.
Loaded import_with_assimp(ByteView bytes, const fs::path& path, const ReadOptions& options);

} // namespace morphkit
