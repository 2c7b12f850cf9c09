// Douglas and Peucker 1973, with the error measured at equal times.
#include "model/rig/thinning.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

/// A longer span is split in its middle half. Regular noise would otherwise cost quadratic time.
constexpr std::size_t longest_free_span = 512;

Quat quat_of(std::span<const float> v) {
    return normalized(Quat{v[0], v[1], v[2], v[3]});
}

} // namespace

double key_error(Property property, std::span<const float> from, std::span<const float> to, double share,
                 std::span<const float> value) {
    if (property == Property::rotation) {
        const Quat apart = conjugate(slerp(quat_of(from), quat_of(to), share)) * quat_of(value);
        return 2 * std::atan2(length(Vec3d{apart.x, apart.y, apart.z}), std::abs(apart.w));
    }
    double worst = 0, squares = 0;
    for (std::size_t i = 0; i < value.size(); ++i) {
        const double error = from[i] + share * (static_cast<double>(to[i]) - from[i]) - value[i];
        worst = std::max(worst, std::abs(error));
        squares += error * error;
    }
    return property == Property::translation ? std::sqrt(squares) : worst;
}

void thin_keys(Channel& channel, double tolerance) {
    thin_keys(channel, tolerance, std::bind_front(key_error, channel.property));
}

void thin_keys(Channel& channel, double tolerance, const KeyError& error_of) {
    const std::size_t count = channel.times.size(), width = channel.width;
    if (channel.interpolation != Interpolation::linear || count < 3) return;
    const auto value = [&](std::size_t key) { return std::span(channel.values).subspan(key * width, width); };

    std::vector<bool> is_kept(count);
    is_kept.front() = is_kept.back() = true;
    std::vector<std::pair<std::size_t, std::size_t>> spans{{0, count - 1}};
    while (!spans.empty()) {
        const auto [first, last] = spans.back();
        spans.pop_back();
        const double start = channel.times[first], seconds = channel.times[last] - start;
        const std::size_t margin = last - first > longest_free_span ? (last - first) / 4 : 0;
        double worst = 0, at_split = -1;
        std::size_t split = first;
        for (std::size_t key = first + 1; key < last; ++key) {
            const double share = (channel.times[key] - start) / seconds;
            const double error = error_of(value(first), value(last), share, value(key));
            worst = std::max(worst, error);
            if (error > at_split && key >= first + margin && key + margin <= last) {
                at_split = error;
                split = key;
            }
        }
        if (worst <= tolerance || split == first) continue;
        is_kept[split] = true;
        spans.insert(spans.end(), {{first, split}, {split, last}});
    }

    std::vector<float> times, values;
    for (std::size_t key = 0; key < count; ++key) {
        if (!is_kept[key]) continue;
        times.push_back(channel.times[key]);
        values.insert(values.end(), value(key).begin(), value(key).end());
    }
    channel.times = std::move(times);
    channel.values = std::move(values);
}

} // namespace morphkit
