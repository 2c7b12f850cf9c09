#pragma once

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// Reads binary or ASCII FBX 7.x. `path` is where the bytes came from; textures are sought beside it.
/// Throws `Error`.
Loaded read_fbx(ByteView bytes, const fs::path& path, const ReadOptions& options);

} // namespace morphkit
