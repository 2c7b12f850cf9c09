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
    const std::string bare = name.substr(name.find_last_of(":|") + 1);
    // Exporters that allow no colon make "mixamorigHips" or "mixamorig1_Hips" of Mixamo's names.
    constexpr std::string_view mixamo = "mixamorig";
    return bare.starts_with(mixamo)
               ? bare.substr(std::min(bare.find_first_not_of("0123456789_", mixamo.size()), bare.size()))
               : bare;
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
        for (int node = 0; node < std::ssize(parents); ++node)
            if (parents[node] == none) order.push_back(node);
        for (std::size_t i = 0; i < order.size(); ++i)
            std::ranges::copy(asset.nodes[order[i]].children, std::back_inserter(order));
        for (std::size_t n = 0; n < rest.size(); ++n)
            if (const std::optional<Mat4>& matrix = asset.nodes[n].matrix) rest[n] = decompose(*matrix);
    }

    Mat4 above(int node) const { return parents[node] == none ? Mat4{} : world[parents[node]]; }
    Vec3d bone(int node) const { return column(world[node], 3) - column(above(node), 3); }
    double bone_length(int node) const { return length(bone(node)); }

    std::vector<Transform> rest;
    std::vector<int> parents;
    std::vector<int> order; ///< Parents first.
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

/// The least rotation that takes one direction to another. Opposite ones are turned about `spare_axis`.
Quat shortest_arc(Vec3d from, Vec3d to, Vec3d spare_axis) {
    const Vec3d axis = cross(normalized(from), normalized(to));
    return axis_angle(length(axis) > 1e-6 ? axis : spare_axis, angle_deg(from, to) / degrees_per_radian);
}

Vec3d rotated(const Quat& rotation, Vec3d vector) {
    return transform_vector(rotation_matrix(rotation), vector);
}

/// From a joint to one of its children, in world space.
struct Bone {
    Vec3d ours, theirs;
};

/// `turn`, corrected so that it lays the rig's longest bone on the clip's, and the widest of the others too.
Quat aligned(Quat turn, std::vector<Bone> bones) {
    if (bones.empty()) return turn;
    const Bone longest = std::ranges::max(bones, {}, [](const Bone& bone) { return length(bone.ours); });
    const Vec3d axis = normalized(longest.theirs);
    turn = shortest_arc(rotated(turn, longest.ours), axis,
                        cross(axis, std::abs(axis.x) < 0.9 ? Vec3d{1, 0, 0} : Vec3d{0, 0, 1})) *
           turn;
    for (Bone& bone : bones) bone = {cross(axis, rotated(turn, bone.ours)), cross(axis, bone.theirs)};
    const Bone widest = std::ranges::max(bones, {}, [](const Bone& bone) { return length(bone.ours); });
    constexpr double least_width = 0.1; // Of the longest bone. Less says little about the roll.
    return length(widest.ours) > least_width * length(longest.ours)
               ? shortest_arc(widest.ours, widest.theirs, axis) * turn
               : turn;
}

/// For each node of the clip's file, the axes of the rig's joint in those of its own: what is left between
/// the two rest poses once the rig's bones are laid on the clip's. A file may rest in any pose, so a
/// difference that a pose explains counts for nothing.
std::vector<Quat> axis_offsets(const Skeleton& ours, const Skeleton& theirs, std::span<const int> matches) {
    constexpr double same_deg = 2;
    std::vector<std::vector<Bone>> bones(matches.size());
    for (std::size_t node = 0; node < matches.size(); ++node)
        if (const int parent = theirs.parents[node], match = matches[node];
            parent != none && match != none && matches[parent] != none &&
            matches[parent] == ours.parents[match] && ours.bone_length(match) > 0 &&
            theirs.bone_length(int(node)) > 0)
            bones[parent].push_back({ours.bone(match), theirs.bone(int(node))});
    std::vector<Quat> turns(matches.size()), offsets(matches.size());
    int count = 0, posed = 0, turned = 0, rolled = 0;
    for (const int node : theirs.order) {
        turns[node] =
            aligned(theirs.parents[node] == none ? Quat{} : turns[theirs.parents[node]], bones[node]);
        if (matches[node] == none) continue;
        const Quat to_ours = conjugate(decompose(ours.world[matches[node]]).rotation),
                   to_theirs = conjugate(decompose(theirs.world[node]).rotation);
        offsets[node] = normalized(to_theirs * turns[node] * conjugate(to_ours));
        for (const Bone& bone : bones[node]) {
            ++count;
            posed += angle_deg(bone.ours, bone.theirs) > same_deg;
            turned += angle_deg(rotated(to_ours, bone.ours), rotated(to_theirs, bone.theirs)) > same_deg;
            rolled += std::abs(offsets[node].w) < std::cos(same_deg / 2 / degrees_per_radian);
        }
    }
    // A pose may also shift a few joints, such as the hips or the lips. Other axes show in many bones.
    const bool has_other_axes = posed == 0 ? rolled > 0 : 4 * turned > count;
    return has_other_axes ? offsets : std::vector<Quat>(matches.size());
}

/// What takes a joint's local transform in the clip's file to the rig's.
struct Carry {
    Mat4 rig_from_file; ///< Between the spaces of the two parents.
    Quat offset;        ///< Of the joint's own axes.
    double scale = 1;
};

void carry_keys(Channel& channel, const Carry& carry) {
    const Quat turn = decompose(carry.rig_from_file).rotation;
    const Mat4 axes = rotation_matrix(carry.offset);
    for (std::size_t at = 0; at < channel.values.size(); at += channel.width) {
        const std::span key(&channel.values[at], channel.width);
        const bool is_tangent = channel.interpolation == Interpolation::cubic && at / channel.width % 3 != 1;
        const Vec3d vector{key[0], key[1], key[2]};
        const auto scale_along = [&](std::size_t axis) {
            return carry.scale *
                   dot(column(axes, axis), transform_vector(scale_matrix(vector), column(axes, axis)));
        };
        const Transform carried{is_tangent ? transform_vector(carry.rig_from_file, vector)
                                           : transform_point(carry.rig_from_file, vector),
                                channel.width == 4 ? turn * rotation_in(key) * carry.offset : Quat{},
                                {scale_along(0), scale_along(1), scale_along(2)}};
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
    const std::vector<Quat> offsets = axis_offsets(ours, theirs, matches);
    const auto carry_of = [&](int node) -> Carry {
        const Mat4 rig_from_file = inverse(ours.above(matches[node])) * theirs.above(node);
        if (is_top(node))
            return {rig_from_file, offsets[node],
                    length(ours.rest[matches[node]].scale) / length(theirs.rest[node].scale)};
        const double stretch = largest_stretch(rig_from_file);
        return {to_matrix({{}, conjugate(offsets[theirs.parents[node]]), {stretch, stretch, stretch}}),
                offsets[node]};
    };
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
            carry_keys(channel, carry_of(node));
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
