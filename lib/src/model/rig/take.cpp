#include "model/rig/take.hpp"

#include <algorithm>

#include "base/core/text.hpp"

namespace morphkit {

float value_at(const Take& take, const Curve& curve, double seconds) {
    const std::size_t next = std::ranges::upper_bound(take.times, seconds) - take.times.begin();
    if (next == 0 || next == take.times.size()) return curve.values[next == 0 ? 0 : next - 1];
    const double share = (seconds - take.times[next - 1]) / (take.times[next] - take.times[next - 1]);
    return static_cast<float>(curve.values[next - 1] + share * (curve.values[next] - curve.values[next - 1]));
}

const Curve* find_curve(const Take& take, std::string_view name) {
    const auto found = std::ranges::find(take.curves, lower_case(name),
                                         [](const Curve& curve) { return lower_case(curve.name); });
    return found == take.curves.end() ? nullptr : &*found;
}

Curve& curve_named(Take& take, std::string_view name) {
    if (const Curve* found = find_curve(take, name)) return take.curves[found - take.curves.data()];
    return take.curves.emplace_back(Curve{std::string(name), std::vector<float>(take.times.size())});
}

Take resampled(const Take& take, std::vector<double> times) {
    Take result{take.name, std::move(times)};
    for (const Curve& curve : take.curves) {
        Curve& sampled = result.curves.emplace_back(Curve{curve.name});
        for (const double seconds : result.times) sampled.values.push_back(value_at(take, curve, seconds));
    }
    return result;
}

} // namespace morphkit
