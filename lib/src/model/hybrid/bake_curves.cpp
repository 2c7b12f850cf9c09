#include "model/hybrid/bake_curves.hpp"

#include <algorithm>
#include <set>

#include "base/core/parallel.hpp"
#include "model/hybrid/turns.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/thinning.hpp"
#include "model/rig/weight_effect.hpp"

namespace morphkit::bones {
namespace {

constexpr float baking_rate = 30;
constexpr float most_steps_between_keys = 32;
/// A stepped curve becomes a ramp this long.
constexpr float jump_seconds = 1e-3F;

/// Where a clip keeps the weight of a shape.
struct Curve {
    const Channel* channel = nullptr;
    std::size_t target = 0;
};

/// Meshes may disagree on a shape's weight, and the joints can follow only one: that which it moves most.
Curve curve_of(const FlatRig& rig, int shape, const Clip& clip) {
    const Shape& deltas = rig.shapes[shape].deltas;
    std::map<int, double> motion_of_node;
    for (std::size_t i = 0; i < deltas.vertices.size(); ++i)
        motion_of_node[part_of(rig, deltas.vertices[i]).node] += length(deltas.positions[i]);
    Curve curve;
    double most = 0;
    for (const Channel& channel : clip.channels) {
        if (channel.property != Property::weights || !(motion_of_node[channel.node] > most)) continue;
        most = motion_of_node[channel.node];
        const std::vector<int>& own = std::ranges::find(rig.parts, channel.node, &FlatPart::node)->shapes;
        curve = {&channel, static_cast<std::size_t>(std::ranges::find(own, shape) - own.begin())};
    }
    return curve;
}

std::vector<std::vector<float>> weights_at(std::span<const float> times, std::span<const ShapePose> poses,
                                           std::span<const Curve> curves) {
    std::vector<std::vector<float>> rows;
    for (const float time : times) {
        std::map<const Channel*, std::vector<float>> values;
        std::vector<float>& row = rows.emplace_back();
        for (std::size_t p = 0; p < poses.size(); ++p) {
            const Channel* channel = curves[p].channel;
            if (channel != nullptr && !values.contains(channel))
                values[channel] = sample_channel(*channel, time);
            row.push_back(channel != nullptr ? values[channel][curves[p].target] : poses[p].default_weight);
        }
    }
    return rows;
}

/// For each node, how far a turn of one radian can move a vertex that follows it.
std::vector<double> arms_of(const Asset& jointed, std::span<const Mat4> world, const FlatRig& rig) {
    std::vector<double> arms(jointed.nodes.size(), 1e-6);
    for (const FlatPart& part : rig.parts) {
        const VertexSet& set = jointed.meshes[part.mesh].vertex_sets[part.vertex_set];
        const int skin = jointed.nodes[part.node].skin;
        for (std::size_t slot = 0; slot < set.weights.size() && skin != none; ++slot) {
            if (set.weights[slot] == 0) continue;
            const int joint = jointed.skins[skin].joints[set.joints[slot]];
            const Vec3d at = to_double(rig.positions[part.first_vertex + slot / set.influences]);
            arms[joint] = std::max(arms[joint], length(at - column(world[joint], 3)));
        }
    }
    return arms;
}

/// The poses' weights at each of some times.
struct Frames {
    std::vector<float> times;
    std::vector<std::vector<float>> rows;
};

std::array<Channel, 2> joint_channels(const PoseMixer& mixer, int joint, const Frames& frames) {
    std::array<Channel, 2> channels{
        Channel{.node = joint, .property = Property::translation, .times = frames.times, .width = 3},
        Channel{.node = joint, .property = Property::rotation, .times = frames.times, .width = 4}};
    for (const std::vector<float>& row : frames.rows) {
        const Transform transform = mixer.transform_of(joint, row);
        std::ranges::copy(numbers_of(transform.translation), std::back_inserter(channels[0].values));
        std::ranges::copy(numbers_of(normalized(transform.rotation)), std::back_inserter(channels[1].values));
    }
    return channels;
}

Channel corrective_channel(const Asset& jointed, const PoseMixer& mixer, int node, const Frames& frames,
                           const Channel* old) {
    const std::vector<float> shown = default_pose(jointed).weights[node];
    Channel channel{.node = node, .times = frames.times, .width = static_cast<std::uint32_t>(shown.size())};
    for (std::size_t key = 0; key < frames.times.size(); ++key) {
        std::vector<float> targets = old != nullptr ? sample_channel(*old, frames.times[key]) : shown;
        mixer.set_correctives(node, frames.rows[key], targets);
        channel.values.insert(channel.values.end(), targets.begin(), targets.end());
    }
    return channel;
}

/// The most that a node's mesh is enlarged on its way to the world.
double stretch_of(const Asset& asset, std::span<const Mat4> world, int node) {
    double most = 0;
    for (const VertexSet& set : asset.meshes[asset.nodes[node].mesh].vertex_sets) {
        const VertexMatrices matrices(asset, world, node, set);
        for (std::size_t v = 0; v < set.positions.size(); ++v)
            most = std::max(most, largest_stretch(matrices[v]));
    }
    return most;
}

} // namespace

std::vector<float> baking_times(std::span<const Channel* const> channels) {
    std::set<float> keys;
    for (const Channel* channel : channels) {
        const std::vector<float>& own = channel->times;
        keys.insert(own.begin(), own.end());
        for (std::size_t key = 1; key < own.size() && channel->interpolation == Interpolation::step; ++key)
            keys.insert(own[key] - std::min(jump_seconds, (own[key] - own[key - 1]) / 2));
    }
    std::vector<float> times;
    for (const float key : keys) {
        const float from = times.empty() ? key : times.back();
        const float steps = std::min(std::round((key - from) * baking_rate), most_steps_between_keys);
        for (int step = 1; step < static_cast<int>(steps); ++step)
            if (const float time = std::lerp(from, key, static_cast<float>(step) / steps);
                time > times.back() && time < key)
                times.push_back(time);
        times.push_back(key);
    }
    return times;
}

const Channel* weights_channel(const Clip& clip, int node) {
    const auto found = std::ranges::find_if(
        clip.channels, [&](const Channel& c) { return c.node == node && c.property == Property::weights; });
    return found == clip.channels.end() ? nullptr : &*found;
}

void put_channel(Clip& clip, Channel channel) {
    std::erase_if(clip.channels,
                  [&](const Channel& c) { return c.node == channel.node && c.property == channel.property; });
    clip.channels.push_back(std::move(channel));
}

bool bake_curves(const Asset& jointed, std::span<const ShapePose> poses, const FlatRig& rig,
                 std::span<const int> shapes, const Clip& source, double tolerance_m, Clip& clip) {
    std::vector<Curve> curves;
    std::set<const Channel*> keyed;
    for (const int shape : shapes) keyed.insert(curves.emplace_back(curve_of(rig, shape, source)).channel);
    if (keyed.empty() || keyed == std::set<const Channel*>{nullptr}) return false;
    const PoseMixer mixer(jointed, poses);
    const std::vector<int> joints = mixer.joints(), corrected = mixer.corrected_nodes();
    for (const int node : corrected) keyed.insert(weights_channel(clip, node));
    keyed.erase(nullptr);
    Frames frames{baking_times(std::vector(keyed.begin(), keyed.end()))};
    frames.rows = weights_at(frames.times, poses, curves);

    // Shifts, turns and correctives each get a third.
    const double share_m = tolerance_m / 3;
    const std::vector<Mat4> world = world_matrices(jointed, neutral_pose(jointed));
    const std::vector<double> arms = arms_of(jointed, world, rig);
    std::vector<Channel> channels(2 * joints.size() + corrected.size());
    parallel_for(joints.size(), [&](std::size_t j) {
        std::ranges::move(joint_channels(mixer, joints[j], frames), &channels[2 * j]);
        if (share_m == 0) return;
        thin_keys(channels[2 * j], share_m / largest_stretch(world[joints[j]]));
        thin_keys(channels[2 * j + 1], share_m / arms[joints[j]]);
    });
    parallel_for(corrected.size(), [&](std::size_t i) {
        const int node = corrected[i];
        Channel& channel = channels[2 * joints.size() + i] =
            corrective_channel(jointed, mixer, node, frames, weights_channel(clip, node));
        if (share_m > 0)
            thin_weight_keys(channel, WeightEffect(jointed.meshes[jointed.nodes[node].mesh]),
                             share_m / stretch_of(jointed, world, node));
    });
    for (Channel& channel : channels) put_channel(clip, std::move(channel));
    return true;
}

} // namespace morphkit::bones
