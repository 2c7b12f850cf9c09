#pragma once

#include <functional>
#include <string>

#include "base/core/files.hpp"
#include "model/rig/point_layout.hpp"
#include "morphkit/file_set.hpp"

// Posed meshes and point caches, in metres with +Y up. Their points are those of `point_layout`.
namespace morphkit {

/// Writes any number of poses of one rig. It refers to `layout`, which must outlive it.
class MeshWriter {
public:
    MeshWriter(const Asset& asset, const FlatRig& rig, const PointLayout& layout);

    /// OBJ with UVs and a group for each mesh, or binary PLY, by the extension. `positions` has one a vertex,
    /// and so has `colours` unless it is empty.
    void write(FileSet& files, const fs::path& path, std::span<const Vec3> positions,
               std::span<const Vec3> colours = {}) const;

private:
    const PointLayout* layout_;
    std::string obj_faces_;
    Bytes ply_faces_;
    std::string ply_face_header_;
};

/// Writes a PC2 cache frame by frame, so that memory does not grow with its length.
void write_pc2(FileSet& files, const fs::path& path, std::size_t point_count, std::size_t frame_count,
               const std::function<std::vector<Vec3>(std::size_t frame)>& points_at);

std::vector<fs::path> sequence_files(const fs::path& folder, std::size_t count, const std::string& extension);

/// A folder is read back whole, so what an earlier run left would pass for part of this one. Throws `Error`
/// if `folder` holds a mesh that is not one of `files`.
void refuse_leftovers(const fs::path& folder, std::span<const fs::path> files);

/// `name` with whatever a file's name cannot hold replaced by underscores.
std::string safe_file_name(std::string_view name);

} // namespace morphkit
