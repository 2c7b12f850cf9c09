#include "model/rig/distance.hpp"

#include <cmath>

#include "base/core/parallel.hpp"

namespace morphkit {

void Distance::add(const Distance& other) {
    max_mm_ = std::max(max_mm_, other.max_mm_);
    sum_mm_ += other.sum_mm_;
    count_ += other.count_;
}

Distance distance_over_poses(std::size_t count, const std::function<Distance(std::size_t)>& in_pose) {
    std::vector<Distance> poses(count);
    parallel_for(count, [&](std::size_t i) { poses[i] = in_pose(i); });
    Distance all;
    for (const Distance& pose : poses) all.add(pose);
    return all;
}

Distance distance_over_clip(double duration_s, double most_frames,
                            const std::function<Distance(double seconds)>& at) {
    constexpr double frames_a_second = 30;
    const double steps = std::clamp(std::round(duration_s * frames_a_second), 1.0, most_frames);
    return distance_over_poses(static_cast<std::size_t>(steps) + 1, [&](std::size_t frame) {
        return at(duration_s * static_cast<double>(frame) / steps);
    });
}

} // namespace morphkit
