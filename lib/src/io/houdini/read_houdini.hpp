#pragma once

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

// Houdini's .geo, .bgeo and .bgeo.sc, from version 12 on. These throw `Error`.
namespace morphkit {

Loaded read_houdini(ByteView bytes, const fs::path& path, const ReadOptions& options);

std::vector<Vec3> parse_houdini_points(ByteView bytes, const Limits& limits, SourceMesh* faces = nullptr);

} // namespace morphkit
