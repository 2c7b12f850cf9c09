#include "ops/retarget/carry_clips.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/rig/curves.hpp"

namespace morphkit {
namespace {

/// Cubic curves become straight steps at this rate.
constexpr float samples_per_second = 60;

std::vector<float> key_times(const Clip& clip) {
    std::set<float> times;
    for (const Channel& channel : clip.channels) {
        if (channel.property != Property::weights || channel.times.empty()) continue;
        times.insert(channel.times.begin(), channel.times.end());
        for (std::size_t k = 1; k < channel.times.size(); ++k) {
            const float from = channel.times[k - 1], span = channel.times[k] - from;
            if (channel.interpolation == Interpolation::step)
                times.insert(std::nextafter(channel.times[k], from));
            if (channel.interpolation != Interpolation::cubic) continue;
            const int steps = static_cast<int>(std::min(span, 60.0F) * samples_per_second);
            for (int i = 1; i < steps; ++i)
                times.insert(from + span * static_cast<float>(i) / static_cast<float>(steps));
        }
    }
    return {times.begin(), times.end()};
}

/// The mean weight of the targets that make up the shape, at each time. Empty if the clip drives none.
std::vector<float> curve_of(const Asset& donor, const Clip& clip, const DonorShape& shape,
                            const std::vector<std::vector<std::vector<float>>>& samples) {
    std::vector<float> curve;
    float count = 0;
    for (std::size_t c = 0; c < clip.channels.size(); ++c)
        for (const auto& [mesh, target] : shape.targets) {
            if (samples[c].empty() || donor.nodes[clip.channels[c].node].mesh != mesh) continue;
            const auto index = static_cast<std::size_t>(target);
            // A mesh that carries the target without ever using it must not water the curve down.
            if (std::ranges::all_of(samples[c],
                                    [&](const std::vector<float>& row) { return row[index] == 0; }))
                continue;
            curve.resize(samples[c].size());
            ++count;
            for (std::size_t k = 0; k < curve.size(); ++k)
                curve[k] += (samples[c][k][index] - curve[k]) / count;
        }
    return curve;
}

} // namespace

std::size_t carry_clips(const Asset& donor, std::span<const DonorShape> shapes, Asset& head) {
    std::size_t carried = 0;
    for (const Clip& clip : donor.clips) {
        const std::vector<float> times = key_times(clip);
        std::vector<std::vector<std::vector<float>>> samples(clip.channels.size());
        for (std::size_t c = 0; c < clip.channels.size(); ++c)
            if (clip.channels[c].property == Property::weights && clip.channels[c].node != none)
                for (const float time : times) samples[c].push_back(sample_channel(clip.channels[c], time));
        std::map<std::string, std::vector<float>> curves;
        for (const DonorShape& shape : shapes)
            if (std::vector<float> curve = curve_of(donor, clip, shape, samples); !curve.empty())
                curves[shape.name] = std::move(curve);

        Clip copy{clip.name};
        for (const int node : drawn_nodes(head)) {
            const std::vector<Target>& targets = head.meshes[head.nodes[node].mesh].targets;
            if (std::ranges::none_of(targets,
                                     [&](const Target& target) { return curves.contains(target.name); }))
                continue;
            Channel& channel = copy.channels.emplace_back(
                Channel{.node = node, .times = times, .width = static_cast<std::uint32_t>(targets.size())});
            for (std::size_t k = 0; k < times.size(); ++k)
                for (const Target& target : targets)
                    channel.values.push_back(curves.contains(target.name) ? curves[target.name][k]
                                                                          : target.default_weight);
        }
        if (copy.channels.empty()) continue;
        while (std::ranges::count(head.clips, copy.name, &Clip::name) > 0 && !copy.name.empty())
            copy.name += " (face)";
        head.clips.push_back(std::move(copy));
        ++carried;
    }
    return carried;
}

} // namespace morphkit
