// Tolerances come from each curve's effect on vertices, as in Frechette's Animation Compression Library.
#include "ops/compress/clips.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/thinning.hpp"
#include "model/rig/weight_effect.hpp"
#include "ops/compress/streams.hpp"

namespace morphkit {
namespace {

/// Of a curve's tolerance. Dropping keys gets the rest.
constexpr double rounding_share = 0.3;

/// No number of a curve is rounded more coarsely: apps read weights of shapes that move nothing,
/// and hang things on joints that carry no vertex.
constexpr int coarsest_weight_exponent = -8, coarsest_node_exponent = -14;

struct Reach {
    std::vector<int> parents;
    std::vector<Mat4> world;
    /// For each node, the farthest that anything it carries can be from it, however the joints below turn.
    std::vector<double> metres;
};

Reach reach_of(const Asset& asset) {
    Reach reach{parents_of(asset), world_matrices(asset, neutral_pose(asset))};
    // Room for what an app may attach, such as a prop in a hand.
    constexpr double least_reach_m = 0.05;
    std::vector<double> own(asset.nodes.size(), least_reach_m);
    for (const int node : drawn_nodes(asset)) {
        for (const VertexSet& set : asset.meshes[asset.nodes[node].mesh].vertex_sets) {
            const VertexMatrices matrices(asset, reach.world, node, set);
            for (std::size_t v = 0; v < set.positions.size(); ++v) {
                const Vec3d at = transform_point(matrices[v], to_double(set.positions[v]));
                const auto carry = [&](int carrier) {
                    own[carrier] = std::max(own[carrier], length(at - column(reach.world[carrier], 3)));
                };
                if (!matrices.is_skinned()) carry(node);
                for (std::size_t slot = v * set.influences;
                     matrices.is_skinned() && slot < (v + 1) * set.influences; ++slot)
                    if (set.weights[slot] > 0)
                        carry(asset.skins[asset.nodes[node].skin].joints[set.joints[slot]]);
            }
        }
    }
    reach.metres = own;
    for (int node = 0; node < std::ssize(asset.nodes); ++node) {
        for (int child = node, parent = reach.parents[node]; parent != none;
             child = std::exchange(parent, reach.parents[parent])) {
            const double through =
                reach.metres[child] + length(column(reach.world[child], 3) - column(reach.world[parent], 3));
            if (through <= reach.metres[parent]) break;
            reach.metres[parent] = through;
        }
    }
    return reach;
}

bool is_constant(const Channel& channel) {
    return std::equal(channel.values.begin() + channel.width, channel.values.end(), channel.values.begin());
}

/// The most changing node curves on any one chain. Their errors add up.
double longest_chain(const Clip& clip, const Reach& reach) {
    std::map<int, int> curves_on;
    for (const Channel& channel : clip.channels)
        if (channel.property != Property::weights && channel.node != none && !is_constant(channel))
            ++curves_on[channel.node];
    int most = 1;
    for (const auto& entry : curves_on) {
        int count = 0;
        for (int node = entry.first; node != none; node = reach.parents[node])
            if (const auto found = curves_on.find(node); found != curves_on.end()) count += found->second;
        most = std::max(most, count);
    }
    return most;
}

void drop_repeated_keys(Channel& channel) {
    std::vector<float> times, values;
    const auto row = [&](std::size_t key) {
        return std::span(channel.values).subspan(key * channel.width, channel.width);
    };
    for (std::size_t key = 0; key < channel.times.size(); ++key) {
        if (key > 0 && key + 1 < channel.times.size() && std::ranges::equal(row(key), row(key - 1))) continue;
        times.push_back(channel.times[key]);
        values.insert(values.end(), row(key).begin(), row(key).end());
    }
    channel.times = std::move(times);
    channel.values = std::move(values);
}

gltf::ChannelPlan rounded(const Channel& channel, std::span<const int> exponents, Codec codec) {
    gltf::ChannelPlan plan = gltf::plain_channel(channel);
    if (!uses_meshopt(codec)) return plan;
    plan.values = binary_stream(channel.values, plan.values.format.width, exponents);
    plan.values.period = channel.width / plan.values.format.width;
    return plan;
}

gltf::ChannelPlan plan_weights(Channel channel, const Mesh& mesh, double tolerance, Codec codec) {
    const WeightEffect effect(mesh);
    const double for_thinning = (1 - rounding_share) * tolerance,
                 for_each_target = rounding_share * tolerance / effect.crowding();
    thin_weight_keys(channel, effect, for_thinning);
    std::vector<int> exponents;
    for (std::size_t t = 0; t < channel.width; ++t)
        exponents.push_back(
            std::min(coarsest_weight_exponent,
                     std::ilogb(2 * for_each_target / std::max(effect.largest_delta(t), 1e-30F))));
    return rounded(channel, exponents, codec);
}

gltf::ChannelPlan plan_node_curve(const Channel& channel, const Reach& reach, double tolerance_m,
                                  Codec codec) {
    if (is_constant(channel) && channel.times.size() > 2) {
        Channel ends = channel;
        drop_repeated_keys(ends);
        return gltf::plain_channel(ends);
    }
    const int parent = reach.parents[channel.node];
    const double parent_stretch = parent == none ? 1 : largest_stretch(reach.world[parent]);
    const double own_scale = smallest_stretch(reach.world[channel.node]) / parent_stretch;
    const double tolerance = channel.property == Property::translation
                                 ? tolerance_m / parent_stretch
                                 : tolerance_m / reach.metres[channel.node] *
                                       (channel.property == Property::scale ? own_scale : 1);
    if (!(tolerance > 0 && std::isfinite(tolerance))) return gltf::plain_channel(channel);
    Channel thinned = channel;
    thin_keys(thinned, (1 - rounding_share) * tolerance);
    // Keys of its own cost a curve another accessor and its times.
    constexpr std::size_t keys_worth_an_accessor = 16;
    const bool pays = 2 * thinned.times.size() + keys_worth_an_accessor < channel.times.size();
    // Half a step in each of four numbers turns a quaternion by at most two steps.
    const int exponent = std::ilogb(rounding_share * tolerance / 2);
    return rounded(pays ? thinned : channel,
                   std::array{channel.property == Property::translation
                                  ? exponent
                                  : std::min(exponent, coarsest_node_exponent)},
                   codec);
}

} // namespace

std::vector<std::vector<gltf::ChannelPlan>> plan_clips(const Asset& asset,
                                                       const std::vector<MeshPlacement>& placements,
                                                       double budget_m, const CompressOptions& options) {
    std::vector<std::vector<gltf::ChannelPlan>> plans;
    if (asset.clips.empty()) return plans;
    const Reach reach = reach_of(asset);
    for (const Clip& clip : asset.clips) {
        std::vector<gltf::ChannelPlan>& channels = plans.emplace_back(clip.channels.size());
        const double node_tolerance_m = budget_m / 2 / longest_chain(clip, reach);
        parallel_for(channels.size(), [&](std::size_t c) {
            Channel channel = clip.channels[c];
            const int mesh = channel.node == none ? none : asset.nodes[channel.node].mesh;
            const bool is_weights = channel.property == Property::weights;
            if (channel.interpolation == Interpolation::step) drop_repeated_keys(channel);
            if (options.lossless || budget_m <= 0 || channel.node == none ||
                channel.property == Property::other || channel.interpolation == Interpolation::cubic ||
                (is_weights && !placements[mesh].is_known))
                channels[c] = gltf::plain_channel(clip.channels[c]);
            else if (is_weights)
                channels[c] = plan_weights(std::move(channel), asset.meshes[mesh],
                                           budget_m / 2 / placements[mesh].largest_stretch, options.codec);
            else
                channels[c] = plan_node_curve(channel, reach, node_tolerance_m, options.codec);
        });
    }
    return plans;
}

} // namespace morphkit
