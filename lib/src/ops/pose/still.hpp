#pragma once

#include <functional>
#include <optional>

#include "base/core/files.hpp"
#include "model/rig/flat_rig.hpp"
#include "morphkit/pose.hpp"

// Writes poses of a rig as plain meshes and point caches.
namespace morphkit {

/// How many frames show a stretch of time from zero. Throws `Error` for more than any clip could mean.
std::size_t frame_count(double seconds, double fps);

/// One shape at full weight, or the neutral for `none`.
Pose shape_pose(const Asset& asset, const FlatRig& rig, int shape);

/// The asset standing in `pose`, with no targets or clips left.
Asset frozen(Asset asset, const Pose& pose);

/// Moves the vertices of a frozen asset so that its linear skin puts them where dual quaternions would.
void imitate_dual_quaternions(Asset& frozen);

/// The neutral's, then each shape's.
std::vector<fs::path> shape_folder_files(const fs::path& folder, const FlatRig& rig,
                                         const std::string& extension);

/// `rig` was flattened from the asset that `frozen` made this one of. Replaces its COLOR_0.
void paint_vertices(Asset& frozen, const FlatRig& rig, std::span<const Vec3> colours);

/// Writes the meshes, or for .png files the tension maps, of positions with one for each vertex.
void write_meshes(FileSet& written, const Asset& asset, const FlatRig& rig, std::span<const fs::path> files,
                  const std::function<std::vector<Vec3>(std::size_t)>& positions_of,
                  const std::optional<TensionOptions>& tension);

/// Colours for the tension of `positions`.
std::vector<Vec3> tension_colours(const Asset& asset, const FlatRig& rig, std::span<const Vec3> positions,
                                  const TensionOptions& options);

} // namespace morphkit
