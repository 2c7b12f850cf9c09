#include "ops/preview/page_clips.hpp"

#include <algorithm>
#include <map>

#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/in_betweens.hpp"

namespace morphkit {
namespace {

/// Beyond this, clips keep only every so many of their times, so that the page stays quick to open.
constexpr std::size_t most_numbers = 8'000'000;
/// Keys of one frame lie closer than this, in seconds.
constexpr float same_moment = 4e-4F;

/// The lowest usual rate on whose frames nearly all the keys lie.
double frame_rate_of(std::span<const float> keys) {
    for (const double rate : {24.0, 25.0, 30.0, 48.0, 50.0, 60.0, 120.0}) {
        const auto on_frames = std::ranges::count_if(
            keys, [&](float key) { return std::abs(std::remainder(key, 1 / rate)) < 1e-3; });
        if (10 * on_frames >= 9 * std::ssize(keys)) return keys.size() > 2 ? rate : 30;
    }
    // A capture's clock drifts, so its usual step is the best guide.
    std::vector<float> steps;
    for (std::size_t k = 1; k < keys.size(); ++k) steps.push_back(keys[k] - keys[k - 1]);
    return std::clamp(std::round(1.0 / std::max(median(steps), same_moment)), 24.0, 120.0);
}

void sort_moments(std::vector<float>& times) {
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end(), [](float a, float b) { return b - a < same_moment; }),
                times.end());
}

/// A capture's clock drifts off any grid, so its keys are the frames. Those that thinning took out are put
/// back evenly. Of two keys within one frame, such as one where a slider passes an in-between, the one in
/// step stays.
std::vector<float> frames_of(std::span<const float> keys, double rate) {
    constexpr double most_frames = 1e6, in_step = 0.1;
    std::vector<float> frames{keys.front()};
    for (const float key : keys.subspan(1)) {
        const double from = frames.back(), gap = (key - from) * rate, count = std::round(gap);
        const auto next = std::ranges::upper_bound(keys, key);
        const bool is_between_frames = std::abs(gap - count) > in_step && next != keys.end() &&
                                       (*next - from) * rate < std::ceil(gap) + in_step;
        if (is_between_frames) continue;
        for (int k = 1; k < count && static_cast<double>(frames.size()) < most_frames; ++k)
            frames.push_back(static_cast<float>(from + (key - from) * k / count));
        frames.push_back(key);
    }
    return frames;
}

/// Its keys, and its frames as well where the motion between keys is not linear.
SampledClip timed(const Clip& clip) {
    SampledClip out{.name = clip.name, .times = {0}};
    for (const Channel& channel : clip.channels)
        out.times.insert(out.times.end(), channel.times.begin(), channel.times.end());
    sort_moments(out.times);
    out.frames_a_second = frame_rate_of(out.times);
    out.frames = frames_of(out.times, out.frames_a_second);
    const auto is_linear = [](const Channel& channel) {
        return channel.property == Property::weights && channel.interpolation == Interpolation::linear;
    };
    if (std::ranges::all_of(clip.channels, is_linear)) return out;
    out.times.insert(out.times.end(), out.frames.begin(), out.frames.end());
    sort_moments(out.times);
    return out;
}

void keep_every(std::size_t stride, std::vector<float>& times) {
    const float last = times.back();
    std::size_t at = 0;
    std::erase_if(times, [&](float time) { return at++ % stride != 0 && time != last; });
}

std::vector<int> moving_nodes(const Asset& asset) {
    std::vector<int> nodes;
    for (const Clip& clip : asset.clips)
        for (const Channel& channel : clip.channels)
            if (channel.node != none && channel.property != Property::weights &&
                channel.property != Property::other)
                nodes.push_back(channel.node);
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    return nodes;
}

/// A node moves as the nearest driver at or above it does.
void bind_vertices(const Asset& asset, const FlatRig& rig, const std::vector<int>& drivers,
                   SampledClips& sampled) {
    const std::vector<int> parents = parents_of(asset);
    std::vector<int> driver_of(asset.nodes.size(), none);
    for (int n = 0; n < std::ssize(asset.nodes); ++n)
        for (int above = n; above != none && driver_of[n] == none; above = parents[above])
            if (std::ranges::binary_search(drivers, above))
                driver_of[n] = static_cast<int>(std::ranges::lower_bound(drivers, above) - drivers.begin());
    for (const FlatPart& part : rig.parts) {
        const VertexSet& set = asset.meshes[part.mesh].vertex_sets[part.vertex_set];
        const int skin = set.influences > 0 ? asset.nodes[part.node].skin : none;
        for (std::size_t v = 0; v < part.vertex_count; ++v) {
            std::map<int, float> shares;
            if (skin == none) shares[driver_of[part.node]] = 1;
            for (std::size_t slot = v * set.influences; skin != none && slot < (v + 1) * set.influences;
                 ++slot)
                if (set.weights[slot] > 0)
                    shares[driver_of[asset.skins[skin].joints[set.joints[slot]]]] += set.weights[slot];
            shares.erase(none);
            std::vector<std::pair<int, float>> strongest(shares.begin(), shares.end());
            std::ranges::stable_sort(strongest, std::greater<>(), &std::pair<int, float>::second);
            strongest.resize(4);
            for (const auto& [driver, share] : strongest) {
                sampled.drivers.push_back(static_cast<std::uint16_t>(driver));
                sampled.shares.push_back(share);
            }
        }
    }
}

} // namespace

SampledClips sample_clips(const Asset& asset, const FlatRig& rig) {
    SampledClips sampled;
    const std::vector<int> drivers = moving_nodes(asset);
    if (!drivers.empty()) bind_vertices(asset, rig, drivers, sampled);
    const std::vector<Mat4> rest = world_matrices(asset, neutral_pose(asset));
    std::size_t numbers = 0;
    for (const Clip& clip : asset.clips)
        numbers += sampled.clips.emplace_back(timed(clip)).times.size() *
                   (rig.shapes.size() + 12 * drivers.size() + 1);

    for (std::size_t c = 0; c < asset.clips.size(); ++c) {
        SampledClip& out = sampled.clips[c];
        if (out.name.empty()) out.name = "clip " + std::to_string(c);
        keep_every(1 + numbers / most_numbers, out.times);
        for (const float time : out.times) {
            const Pose pose = pose_at(asset, asset.clips[c], time);
            std::ranges::copy(flat_weights(asset, rig, pose), std::back_inserter(out.weights));
            if (drivers.empty()) continue;
            const std::vector<Mat4> world = world_matrices(asset, pose);
            for (const int node : drivers) {
                const Mat4 motion = world[node] * inverse(rest[node]);
                for (std::size_t i = 0; i < 12; ++i)
                    out.matrices.push_back(static_cast<float>(motion(i % 3, i / 3)));
            }
        }
    }
    return sampled;
}

SampledClip sample_take(const Take& take, std::span<const NameMatch> meanings) {
    SampledClip out{take.name};
    std::vector<const Curve*> curves;
    for (const NameMatch& meaning : meanings)
        curves.push_back(meaning.shape == nullptr ? nullptr : find_curve(take, meaning.shape->name));
    for (std::size_t frame = 0; frame < take.times.size();
         frame += 1 + take.times.size() * curves.size() / most_numbers) {
        out.times.push_back(static_cast<float>(take.times[frame]));
        for (const Curve* curve : curves) out.weights.push_back(curve == nullptr ? 0 : curve->values[frame]);
    }
    out.frames_a_second = frame_rate_of(out.times);
    out.frames = out.times;
    return out;
}

} // namespace morphkit
