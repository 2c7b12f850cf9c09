#pragma once

#include "base/core/files.hpp"
#include "morphkit/io.hpp"
#include "morphkit/take.hpp"

namespace morphkit {

/// Reads binary or ASCII FBX 7.x. `path` is where the bytes came from; textures are sought beside it.
/// `loose` gets the curves that drive no shape of the file itself. Throws `Error`.
Loaded read_fbx(ByteView bytes, const fs::path& path, const ReadOptions& options,
                std::vector<Take>* loose = nullptr);

} // namespace morphkit
