#pragma once

#include "morphkit/io.hpp"

namespace morphkit {

/// Binary FBX 7.4 with its textures inside, in the units and axes of the source if that was FBX. Throws
/// `Error`.
Encoded encode_fbx(const Asset& asset, const std::filesystem::path& path, const WriteOptions& options);

} // namespace morphkit
