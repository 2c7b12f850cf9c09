#pragma once

#include <optional>
#include <vector>

#include "core/files.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// A PC2 or MDD file, or a folder of numbered OBJ or PLY frames. Frames are read when asked for, from any
/// thread.
class PointCache {
public:
    /// Throws `Error`, as `frame` does.
    explicit PointCache(const fs::path& path, const Limits& limits = {});

    std::size_t point_count() const { return point_count_; }
    std::size_t frame_count() const { return frame_count_; }

    /// Only MDD states its times. Empty otherwise.
    const std::vector<double>& times() const { return times_; }

    /// For PC2, how many of the scene's frames lie between two samples.
    double frames_a_sample() const { return frames_a_sample_; }

    /// In the file's own units.
    std::vector<Vec3> frame(std::size_t index) const;

    std::vector<fs::path> sources() const { return files_.empty() ? std::vector{path_} : files_; }

private:
    void read_header();

    fs::path path_;
    Limits limits_;
    std::vector<fs::path> files_;
    std::size_t point_count_ = 0;
    std::size_t frame_count_ = 0;
    std::size_t data_offset_ = 0;
    bool is_big_endian_ = false;
    double frames_a_sample_ = 1;
    std::vector<double> times_;
};

/// Whether the name ends in .pc2 or .mdd.
bool is_cache_file(const fs::path& path);

} // namespace morphkit
