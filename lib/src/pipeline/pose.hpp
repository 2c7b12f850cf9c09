#pragma once

#include <functional>

#include "core/files.hpp"
#include "rig/flat_rig.hpp"

// Writes poses of a rig as plain meshes and point caches.
namespace morphkit {

/// A stretch of time from zero, sampled evenly.
struct Frames {
    double seconds = 0;
    double fps = 30;
    std::function<Pose(double seconds)> pose_at;

    /// Throws `Error` for more than any clip could mean.
    std::size_t count() const;
    Pose operator[](std::size_t frame) const { return pose_at(static_cast<double>(frame) / fps); }
};

/// One shape at full weight, or the neutral for `none`.
Pose shape_pose(const Asset& asset, const FlatRig& rig, int shape);

/// The asset standing in `pose`, with no targets or clips left.
Asset frozen(Asset asset, const Pose& pose);

std::vector<fs::path> sequence_files(const fs::path& folder, const Frames& frames,
                                     const std::string& extension);

/// The neutral's, then each shape's.
std::vector<fs::path> shape_folder_files(const fs::path& folder, const FlatRig& rig,
                                         const std::string& extension);

void write_meshes(const Asset& asset, const FlatRig& rig, std::span<const fs::path> files,
                  const std::function<Pose(std::size_t)>& pose_of);
void write_cache(const Asset& asset, const FlatRig& rig, const Frames& frames, const fs::path& path);

} // namespace morphkit
