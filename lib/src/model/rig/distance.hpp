#pragma once

#include <algorithm>
#include <functional>

#include "base/geometry/transform.hpp"

namespace morphkit {

/// How far two rigs are apart: the largest and the mean world-space distance between paired vertices. Each
/// caller says how the vertices pair, and in which poses.
class Distance {
public:
    /// `apart` is from one vertex to its counterpart, in metres.
    void add(Vec3 apart) {
        const double mm = mm_per_metre * length(apart);
        max_mm_ = std::max(max_mm_, mm);
        sum_mm_ += mm;
        ++count_;
    }
    void add(const Distance& other);

    double max_mm() const { return max_mm_; }
    double mean_mm() const { return count_ > 0 ? sum_mm_ / count_ : 0; }

private:
    double max_mm_ = 0, sum_mm_ = 0, count_ = 0;
};

/// Over `count` poses, which are measured in parallel.
Distance distance_over_poses(std::size_t count, const std::function<Distance(std::size_t)>& in_pose);

/// Over a clip at 30 frames a second, or more thinly where that would pass `most_frames`.
Distance distance_over_clip(double duration_s, double most_frames,
                            const std::function<Distance(double seconds)>& at);

} // namespace morphkit
