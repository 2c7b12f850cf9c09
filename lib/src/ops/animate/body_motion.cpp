#include "ops/animate/body_motion.hpp"

#include <fmt/format.h>
#include <set>

#include "base/core/text.hpp"
#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/thinning.hpp"

namespace morphkit {
namespace {

/// Half of the bones of one skeleton differ in length by less than this share between two exports.
constexpr float same_length = 0.03F;

std::string bare_name(const std::string& name) {
    return name.substr(name.find_last_of(":|") + 1);
}

Quat rotation_in(std::span<const float> values) {
    return {values[0], values[1], values[2], values[3]};
}

std::vector<float> values_of(const Transform& transform, Property property) {
    const Quat& q = transform.rotation;
    const Vec3 v = to_float(property == Property::scale ? transform.scale : transform.translation);
    return property == Property::rotation ? std::vector{float(q.x), float(q.y), float(q.z), float(q.w)}
                                          : std::vector{v.x, v.y, v.z};
}

struct Skeleton {
    explicit Skeleton(const Asset& asset)
        : rest(neutral_pose(asset).transforms), parents(parents_of(asset)),
          world(world_matrices(asset, neutral_pose(asset))) {
        for (std::size_t n = 0; n < rest.size(); ++n)
            if (const std::optional<Mat4>& matrix = asset.nodes[n].matrix) rest[n] = decompose(*matrix);
    }

    Mat4 above(int node) const { return parents[node] == none ? Mat4{} : world[parents[node]]; }
    double bone_length(int node) const { return length(column(world[node], 3) - column(above(node), 3)); }

    std::vector<Transform> rest;
    std::vector<int> parents;
    std::vector<Mat4> world;
};

/// For each node of the clip's file, the rig's, or `none`. Joints come before other nodes of their name.
std::vector<int> matches_of(const Asset& rig, std::span<const Node> skeleton) {
    std::map<std::string, int> exact, bare;
    const auto offer = [&](int node) {
        exact.try_emplace(rig.nodes[node].name, node);
        bare.try_emplace(bare_name(rig.nodes[node].name), node);
    };
    for (const Skin& skin : rig.skins) std::ranges::for_each(skin.joints, offer);
    for (int node = 0; node < std::ssize(rig.nodes); ++node) offer(node);
    std::vector<int> matches;
    std::set<int> taken;
    for (const Node& node : skeleton) {
        const int match = node.name.empty()                     ? none
                          : exact.contains(node.name)           ? exact[node.name]
                          : bare.contains(bare_name(node.name)) ? bare[bare_name(node.name)]
                                                                : none;
        matches.push_back(match != none && taken.insert(match).second ? match : none);
    }
    return matches;
}

/// Carries the keys into the space of the rig's parent node, which may have other axes or another scale.
void carry_keys(Channel& channel, const Mat4& rig_from_file, bool is_top, double own_scale) {
    const Quat turn = is_top ? decompose(rig_from_file).rotation : Quat{};
    for (std::size_t at = 0; at < channel.values.size(); at += channel.width) {
        const std::span key(&channel.values[at], channel.width);
        const bool is_tangent = channel.interpolation == Interpolation::cubic && at / channel.width % 3 != 1;
        const Vec3d vector{key[0], key[1], key[2]};
        const Transform carried{!is_top      ? vector * largest_stretch(rig_from_file)
                                : is_tangent ? transform_vector(rig_from_file, vector)
                                             : transform_point(rig_from_file, vector),
                                channel.width == 4 ? turn * rotation_in(key) : Quat{}, vector * own_scale};
        std::ranges::copy(values_of(carried, channel.property), key.begin());
    }
}

} // namespace

void keep_body_motion(const Asset& asset, const Clip& clip, Take& take) {
    std::set<double> times(take.times.begin(), take.times.end());
    for (const Channel& channel : clip.channels)
        if (channel.node != none && channel.property != Property::weights &&
            channel.property != Property::other) {
            take.motion.push_back(channel);
            if (take.curves.empty()) times.insert(channel.times.begin(), channel.times.end());
        }
    if (take.motion.empty()) return;
    take.times.assign(times.begin(), times.end());
    for (const Node& node : asset.nodes)
        take.skeleton.push_back({node.name, node.children, node.transform, node.matrix});
}

bool is_generic_name(std::string_view name) {
    static const std::vector<std::string> generic{
        "",       "*mixamo.com*", "take",         "take 0*",
        "take0*", "default",      "default take", "unreal take",
        "scene",  "animation",    "action",       "*armatureaction"};
    return matches_any_glob(name, generic);
}

std::vector<Channel> body_channels(const Asset& rig, const Take& take, AnimatedClip& report) {
    if (take.motion.empty()) return {};
    const Skeleton ours(rig), theirs(Asset{.nodes = take.skeleton});
    const std::vector<int> matches = matches_of(rig, take.skeleton);
    const auto is_top = [&](int node) {
        return theirs.parents[node] == none || matches[theirs.parents[node]] == none ||
               matches[theirs.parents[node]] != ours.parents[matches[node]];
    };
    std::vector<float> misfits;
    for (int node = 0; node < std::ssize(matches); ++node) {
        const bool moves = std::ranges::count(take.motion, node, &Channel::node) > 0;
        if (matches[node] == none && moves) report.unmatched_joints.push_back(take.skeleton[node].name);
        if (matches[node] != none && !is_top(node) && ours.bone_length(matches[node]) > 0)
            misfits.push_back(
                static_cast<float>(std::abs(theirs.bone_length(node) / ours.bone_length(matches[node]) - 1)));
    }
    if (const float misfit = quantile(misfits, 0.49); misfit > same_length) {
        report.notes.push_back(
            {Note::Kind::warning, "take/other-skeleton",
             fmt::format(
                 "its bones differ in length from the rig's by {:.0f}%, so its joint motion is left out",
                 100 * misfit)});
        return {};
    }
    std::vector<Channel> channels;
    for (int node = 0; node < std::ssize(matches); ++node)
        for (const Property property : {Property::translation, Property::rotation, Property::scale}) {
            if (matches[node] == none) continue;
            const auto keyed = std::ranges::find_if(take.motion, [&](const Channel& each) {
                return each.node == node && each.property == property;
            });
            // A joint that the clip leaves still is posed as its file has it, which need not be as the rig
            // rests.
            const std::vector<float> still = values_of(theirs.rest[node], property);
            Channel channel =
                keyed != take.motion.end() ? *keyed : Channel{node,
                                                              property,
                                                              Interpolation::linear,
                                                              {0},
                                                              static_cast<std::uint32_t>(still.size()),
                                                              still};
            const Mat4 rig_from_file = inverse(ours.above(matches[node])) * theirs.above(node);
            carry_keys(channel, rig_from_file, is_top(node),
                       is_top(node) ? length(ours.rest[matches[node]].scale) / length(theirs.rest[node].scale)
                                    : 1);
            channel.node = matches[node];
            constexpr double unmoved = 1e-6;
            const std::vector<float> rest = values_of(ours.rest[channel.node], property);
            if (keyed != take.motion.end() || (rig.nodes[channel.node].mesh == none &&
                                               key_error(property, rest, rest, 0, channel.values) > unmoved))
                channels.push_back(std::move(channel));
        }
    return channels;
}

void layer_rotation(const Asset& rig, Channel turn, std::vector<Channel>& channels) {
    const auto body = std::ranges::find_if(channels, [&](const Channel& each) {
        return each.node == turn.node && each.property == Property::rotation;
    });
    if (body == channels.end()) return channels.push_back(std::move(turn));
    std::set<float> times(turn.times.begin(), turn.times.end());
    times.insert(body->times.begin(), body->times.end());
    Channel both{turn.node, Property::rotation, Interpolation::linear, {times.begin(), times.end()}, 4};
    const Quat undo_rest = conjugate(Skeleton(rig).rest[turn.node].rotation);
    for (const float seconds : times)
        for (const float value :
             values_of({.rotation = normalized(rotation_in(sample_channel(*body, seconds)) * undo_rest *
                                               rotation_in(sample_channel(turn, seconds)))},
                       Property::rotation))
            both.values.push_back(value);
    *body = std::move(both);
}

Channel trimmed_channel(const Channel& channel, TimeSpan span) {
    constexpr double cubic_step_s = 1.0 / 60;
    std::set<float> times{0, static_cast<float>(span.second - span.first)};
    for (const float seconds : channel.times)
        if (seconds > span.first && seconds < span.second)
            times.insert(static_cast<float>(seconds - span.first));
    const bool is_cubic = channel.interpolation == Interpolation::cubic;
    for (int step = 0; is_cubic && step * cubic_step_s < span.second - span.first; ++step)
        times.insert(static_cast<float>(step * cubic_step_s));
    Channel part{channel.node,
                 channel.property,
                 is_cubic ? Interpolation::linear : channel.interpolation,
                 {times.begin(), times.end()},
                 channel.width};
    for (const float seconds : times)
        for (const float value : sample_channel(channel, span.first + seconds)) part.values.push_back(value);
    return part;
}

} // namespace morphkit
