#include "io/fbx/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/core/fail.hpp"
#include "model/rig/thinning.hpp"

namespace morphkit::fbx {
namespace {

/// A step becomes a ramp this long: too short to see, and long enough for times in single precision.
constexpr double step_seconds = 0.001;
/// Nine hours at 30 frames a second.
constexpr double most_frames = 1e6;
/// Between frames the tolerance is this many times wider. At the tight one, baked motion would double in
/// size only because FBX blends Euler angles where glTF blends quaternions.
constexpr double between_frames_slack = 10;
constexpr int most_halvings = 5;

class Sampler {
public:
    Sampler(const TakeTime& take, Property property, double tolerance, const Evaluate& value_at,
            Budget& budget)
        : take_(take), tolerance_(tolerance), value_at_(value_at),
          budget_(budget), channel_{.property = property} {}

    Channel run(std::span<const double> times) {
        std::vector<float> previous = value_at_(times[0]);
        channel_.width = static_cast<std::uint32_t>(previous.size());
        append(times[0], previous);
        for (std::size_t i = 1; i < times.size(); ++i) {
            std::vector<float> value = value_at_(times[i]);
            refine(times[i - 1], previous, times[i], value, most_halvings);
            append(times[i], value);
            previous = std::move(value);
        }
        thin_keys(channel_, tolerance_);
        return std::move(channel_);
    }

private:
    void refine(double start, const std::vector<float>& from, double stop, const std::vector<float>& to,
                int halvings) {
        if (halvings == 0 || stop - start < 2 * step_seconds * take_.ticks_per_second) return;
        const double middle = (start + stop) / 2;
        const std::vector<float> value = value_at_(middle);
        if (key_error(channel_.property, from, to, 0.5, value) <= between_frames_slack * tolerance_) return;
        refine(start, from, middle, value, halvings - 1);
        append(middle, value);
        refine(middle, value, stop, to, halvings - 1);
    }

    void append(double ticks, std::vector<float> value) {
        if (!std::ranges::all_of(value, [](float x) { return std::isfinite(x); }))
            fail("an animated value is too large to store");
        const auto seconds = static_cast<float>((ticks - take_.start) / take_.ticks_per_second);
        if (!channel_.times.empty() && seconds <= channel_.times.back()) return;
        // Of q and -q, the one nearer the last key: not every player takes the short way by itself.
        if (channel_.property == Property::rotation && !channel_.times.empty() &&
            std::inner_product(value.begin(), value.end(), channel_.values.end() - 4, 0.0F) < 0)
            for (float& x : value) x = -x;
        budget_.take(value.size(), sizeof(float));
        channel_.times.push_back(seconds);
        channel_.values.insert(channel_.values.end(), value.begin(), value.end());
    }

    const TakeTime& take_;
    double tolerance_;
    const Evaluate& value_at_;
    Budget& budget_;
    Channel channel_;
};

} // namespace

std::vector<double> sample_times(const TakeTime& take, std::span<const Curve* const> curves, Budget& budget) {
    const double step = step_seconds * take.ticks_per_second;
    std::vector<double> times{take.start, take.stop};
    double first = take.stop, last = take.start;
    for (const Curve* curve : curves) {
        const std::vector<Key>& keys = curve->keys;
        if (keys.size() < 2) continue;
        first = std::min(first, curve->before.mode == 'C' ? keys.front().time : take.start);
        last = std::max(last, curve->after.mode == 'C' ? keys.back().time : take.stop);
        for (std::size_t k = 0; k < keys.size(); ++k) {
            times.push_back(keys[k].time);
            if (k + 1 == keys.size() || keys[k].value == keys[k + 1].value) continue;
            if (keys[k].span == Key::Span::hold) times.push_back(keys[k + 1].time - step);
            if (keys[k].span == Key::Span::hold_next) times.push_back(keys[k].time + step);
        }
    }
    const double frame_ticks = take.ticks_per_second / take.frames_per_second;
    const double first_frame = std::ceil((std::max(first, take.start) - take.start) / frame_ticks);
    const double frames =
        std::floor((std::min(last, take.stop) - take.start) / frame_ticks) - first_frame + 1;
    if (frames > most_frames) fail("its {:.0f} frames are over the limit of {:.0f}", frames, most_frames);
    for (int frame = 0; frame < frames; ++frame)
        times.push_back(take.start + std::round((first_frame + frame) * frame_ticks));
    budget.take(times.size(), 1);

    std::erase_if(times, [&](double time) { return time < take.start || time > take.stop; });
    std::ranges::sort(times);
    // Of times that only rounding tells apart, the last stays: it lies on or after any step among them.
    std::vector<double> distinct;
    for (std::size_t i = 0; i < times.size(); ++i)
        if (i == 0 || i + 1 == times.size() || times[i + 1] - times[i] > step / 100)
            distinct.push_back(times[i]);
    return distinct;
}

Channel sample_channel(const TakeTime& take, std::span<const double> times, Property property,
                       double tolerance, const Evaluate& value_at, Budget& budget) {
    return Sampler(take, property, tolerance, value_at, budget).run(times);
}

} // namespace morphkit::fbx
