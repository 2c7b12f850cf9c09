#pragma once

#include <string_view>
#include <vector>

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

// The positions of an OBJ, PLY or Houdini file in file order and file units, and nothing else: all that a
// shape or a frame of a point cache needs, at a fraction of a full import's cost. These throw `Error`.
namespace morphkit {

bool has_points_extension(const fs::path& path);

/// The file's name without its extension, which for ".bgeo.sc" has two parts.
std::string mesh_stem(const fs::path& path);

/// `faces`, unless null, is given the corners and the polygons' ends.
std::vector<Vec3> read_points(const fs::path& path, const Limits& limits = {}, SourceMesh* faces = nullptr);
std::vector<Vec3> parse_obj_points(std::string_view text, SourceMesh* faces = nullptr);
std::vector<Vec3> parse_ply_points(ByteView bytes, SourceMesh* faces = nullptr);

/// Replaces the positions in the bytes of a binary PLY file, which must have as many, and nothing else.
void set_ply_points(Bytes& file, std::span<const Vec3> points);

} // namespace morphkit
