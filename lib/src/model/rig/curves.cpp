#include "model/rig/curves.hpp"

#include <algorithm>
#include <map>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"

namespace morphkit {

std::vector<float> sample_channel(const Channel& channel, double seconds) {
    const std::size_t width = channel.width;
    const bool is_cubic = channel.interpolation == Interpolation::cubic;
    const auto value_of = [&](std::size_t key) {
        return channel.values.data() + width * (is_cubic ? 3 * key + 1 : key);
    };
    const std::size_t next = std::ranges::upper_bound(channel.times, seconds) - channel.times.begin();
    const float* from = value_of(next == 0 ? 0 : next - 1);
    std::vector<float> value(from, from + width);
    if (next == 0 || next == channel.times.size() || channel.interpolation == Interpolation::step)
        return value;

    const float* to = value_of(next);
    const double span = static_cast<double>(channel.times[next]) - channel.times[next - 1];
    const double t = (seconds - channel.times[next - 1]) / span;
    if (!is_cubic && channel.property == Property::rotation) {
        const Quat q = slerp({from[0], from[1], from[2], from[3]}, {to[0], to[1], to[2], to[3]}, t);
        return {float(q.x), float(q.y), float(q.z), float(q.w)};
    }
    for (std::size_t i = 0; i < width; ++i) {
        double change = (is_cubic ? t * t * (3 - 2 * t) : t) * (to[i] - from[i]);
        if (is_cubic) change += span * t * (1 - t) * ((1 - t) * from[width + i] - t * (to - width)[i]);
        value[i] = static_cast<float>(from[i] + change);
    }
    return value;
}

double duration(const Clip& clip) {
    double last = 0;
    for (const Channel& channel : clip.channels) last = std::max<double>(last, channel.times.back());
    return last;
}

const Clip& find_clip(const Asset& asset, const std::string& name) {
    if (const auto named = std::ranges::find(asset.clips, name, &Clip::name); named != asset.clips.end())
        return *named;
    std::vector<std::string> names;
    for (const Clip& clip : asset.clips) {
        if (name == std::to_string(names.size())) return clip;
        names.push_back(clip.name.empty() ? std::to_string(names.size()) : '"' + clip.name + '"');
    }
    fail("there is no clip \"{}\"; the file has {}", name, names.empty() ? "none" : joined(names));
}

void apply_in_betweens(const std::vector<Target>& targets, std::vector<float>& weights) {
    using Stop = std::pair<float, int>; // Where on the slider, and the target that is whole there.
    std::map<int, std::vector<Stop>> stops_of;
    for (std::size_t t = 0; t < targets.size(); ++t)
        if (targets[t].in_between_of != none)
            stops_of[targets[t].in_between_of].emplace_back(targets[t].in_between_at, static_cast<int>(t));
    for (auto& [main, stops] : stops_of) {
        const float slider = weights[main];
        stops.insert(stops.end(), {{0.0F, none}, {1.0F, main}});
        std::ranges::sort(stops);
        const auto coincide = [](const Stop& a, const Stop& b) { return a.first == b.first; };
        stops.erase(std::unique(stops.begin(), stops.end(), coincide), stops.end());
        for (const auto& [at, target] : stops)
            if (target != none) weights[target] = 0;
        // Past either end, the outermost segment goes on.
        std::size_t upper = 1;
        while (upper + 1 < stops.size() && stops[upper].first < slider) ++upper;
        const Stop &from = stops[upper - 1], &to = stops[upper];
        const float share = (slider - from.first) / (to.first - from.first);
        if (from.second != none) weights[from.second] = 1 - share;
        if (to.second != none) weights[to.second] = share;
    }
}

} // namespace morphkit
