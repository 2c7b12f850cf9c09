#pragma once

#include <functional>
#include <span>
#include <vector>

#include "io/fbx/curves.hpp"

namespace morphkit::fbx {

/// The span of a take, in ticks.
struct TakeTime {
    double start = 0, stop = 0;
    double ticks_per_second = 1;
    double frames_per_second = 30;
};

/// Every frame and every key of the curves within the take, ascending, with a second time just beside each
/// step so that it stays one. Frames where no curve moves are left out.
std::vector<double> sample_times(const TakeTime& take, std::span<const Curve* const> curves, Budget& budget);

using Evaluate = std::function<std::vector<float>(double ticks)>;

/// A linear channel that starts at zero and follows `value_at` within `tolerance` at each of `times`.
/// More times are added where the curve bends between them.
Channel sample_channel(const TakeTime& take, std::span<const double> times, Property property,
                       double tolerance, const Evaluate& value_at, Budget& budget);

} // namespace morphkit::fbx
