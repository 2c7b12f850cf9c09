#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "morphkit/io.hpp"

namespace morphkit {

/// What most caches do not say about themselves.
struct CacheScale {
    std::optional<double> fps; ///< The default is the file's own times, or else 30.
    std::optional<double>
        metres_per_unit; ///< The default is the usual unit that makes it the size of the rig.
};

/// A PC2, MDD or Alembic file, or a folder of numbered OBJ, PLY or Houdini frames. Frames are read when asked
/// for, from any thread.
class PointCache {
public:
    /// Throws `Error`, as `frame` does.
    explicit PointCache(const std::filesystem::path& path, const Limits& limits = {});

    /// Frames that are in memory, each with the same number of points. `times` has one for each, or is empty.
    explicit PointCache(std::vector<std::vector<Vec3>> frames, std::vector<double> times = {});

    std::size_t point_count() const { return point_count_; }
    std::size_t frame_count() const { return frame_count_; }

    /// Only MDD and Alembic state their times. Empty otherwise.
    const std::vector<double>& times() const { return times_; }

    /// For PC2, how many of the scene's frames lie between two samples.
    double frames_a_sample() const { return frames_a_sample_; }

    /// In the file's own units.
    std::vector<Vec3> frame(std::size_t index) const;

    /// The file or the folder. Empty for frames in memory.
    const std::filesystem::path& path() const { return path_; }
    /// For a folder, the file of each frame.
    const std::vector<std::filesystem::path>& frame_files() const { return files_; }

private:
    void read_header();

    std::filesystem::path path_;
    Limits limits_;
    std::vector<std::filesystem::path> files_;
    std::vector<std::vector<Vec3>> frames_;
    std::function<std::vector<Vec3>(std::size_t)> read_frame_;
    std::size_t point_count_ = 0;
    std::size_t frame_count_ = 0;
    std::size_t data_offset_ = 0;
    bool is_big_endian_ = false;
    double frames_a_sample_ = 1;
    std::vector<double> times_;
};

} // namespace morphkit
