#pragma once

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// Reads the content of a .gltf, .glb or .vrm file. `path` locates the files that it refers to.
Loaded read_gltf(ByteView bytes, const fs::path& path = {}, const ReadOptions& options = {});

} // namespace morphkit
