#include "bones/shape_poses.hpp"

#include <algorithm>

#include "bones/turns.hpp"
#include "core/fail.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "rig/curves.hpp"

namespace morphkit::bones {
namespace {

constexpr const char* mark_key = "morphkitShapePose";
constexpr int mark_version = 1;

/// Null for a clip that has none.
Json mark_of(const Clip& clip) {
    Json mark = member(member(parse_kept(clip.kept), "extras"), mark_key);
    if (!mark.is_null() && member(mark, "version") != mark_version)
        fail("the clip \"{}\" is a shape pose of a version other than {}", printable(clip.name),
             mark_version);
    return mark;
}

std::string kept_with(Json mark) {
    mark["version"] = mark_version;
    return dump_kept({{"extras", {{mark_key, std::move(mark)}}}});
}

} // namespace

std::vector<ShapePose> shape_poses(const Asset& asset) {
    std::vector<ShapePose> poses;
    for (int c = 0; c < std::ssize(asset.clips); ++c) {
        const Json mark = mark_of(asset.clips[c]);
        if (mark.is_null() || mark.contains("productOf")) continue;
        const auto number = [&](const char* key) {
            return member(mark, key).is_number() ? member(mark, key).get<float>() : 0;
        };
        const Json& main = member(mark, "inBetweenOf");
        poses.push_back({asset.clips[c].name, c, number("defaultWeight"),
                         main.is_string() ? main.get<std::string>() : "", number("inBetweenAt")});
    }
    return poses;
}

void add_shape_pose(Asset& asset, ShapePose& pose, std::vector<Channel> channels) {
    Json mark = Json::object();
    if (pose.default_weight != 0) mark["defaultWeight"] = short_number(pose.default_weight);
    if (!pose.in_between_of.empty())
        mark.update({{"inBetweenOf", pose.in_between_of}, {"inBetweenAt", short_number(pose.in_between_at)}});
    pose.clip = static_cast<int>(asset.clips.size());
    asset.clips.push_back({pose.name, std::move(channels), kept_with(mark)});
}

void add_product_pose(Asset& asset, const std::string& first, const std::string& second) {
    asset.clips.push_back(
        {first + "*" + second, {}, kept_with({{"productOf", Json::array({first, second})}})});
}

bool is_pose_clip(const Clip& clip) {
    return !mark_of(clip).is_null();
}

Channel two_keys(int node, Property property, std::vector<float> neutral, std::span<const float> posed) {
    neutral.insert(neutral.end(), posed.begin(), posed.end());
    return {.node = node,
            .property = property,
            .times = {0, pose_seconds},
            .width = static_cast<std::uint32_t>(posed.size()),
            .values = std::move(neutral)};
}

std::vector<Channel> motion_channels(const Asset& asset, int joint, const Mat4& world_from_joint,
                                     const Motion& motion) {
    const Vec3d place = asset.nodes[joint].transform.translation;
    const Transform local = decompose(inverse(world_from_joint) *
                                      matrix_about(column(world_from_joint, 3), motion) * world_from_joint);
    std::vector<Channel> channels;
    if (motion.shift != Vec3d{})
        channels.push_back(
            two_keys(joint, Property::translation, numbers_of(place), numbers_of(place + local.translation)));
    if (motion.rotation != Quat{})
        channels.push_back(two_keys(joint, Property::rotation, numbers_of(Quat{}),
                                    numbers_of(turn_by(turn_vector(local.rotation)))));
    return channels;
}

PoseMixer::PoseMixer(const Asset& asset, std::span<const ShapePose> poses) : neutral_(neutral_pose(asset)) {
    for (std::size_t p = 0; p < poses.size(); ++p)
        for (const Channel& channel : asset.clips[poses[p].clip].channels) {
            if (channel.node == none) continue;
            const std::vector<float> a = sample_channel(channel, 0),
                                     b = sample_channel(channel, pose_seconds);
            Transform& neutral = neutral_.transforms[channel.node];
            if (channel.property == Property::translation) {
                neutral.translation = {a[0], a[1], a[2]};
                offsets_[channel.node].push_back(
                    {.pose = p, .shift = Vec3d{b[0], b[1], b[2]} - neutral.translation});
            } else if (channel.property == Property::rotation) {
                neutral.rotation = normalized(Quat{a[0], a[1], a[2], a[3]});
                const Quat turn = conjugate(neutral.rotation) * Quat{b[0], b[1], b[2], b[3]};
                offsets_[channel.node].push_back({.pose = p, .turn = turn_vector(turn)});
            }
        }
    for (const ShapePose& pose : poses)
        add_raises(asset.clips[pose.clip], {static_cast<std::size_t>(&pose - poses.data())});
    for (const Clip& clip : asset.clips) {
        const Json mark = mark_of(clip);
        std::vector<std::size_t> factors;
        for (const Json& name : member(mark, "productOf"))
            factors.push_back(
                std::ranges::find_if(poses, [&](const ShapePose& pose) { return name == pose.name; }) -
                poses.begin());
        if (!factors.empty()) add_raises(clip, factors);
    }
}

void PoseMixer::add_raises(const Clip& clip, const std::vector<std::size_t>& factors) {
    for (const Channel& channel : clip.channels) {
        if (channel.node == none || channel.property != Property::weights) continue;
        const std::vector<float> a = sample_channel(channel, 0), b = sample_channel(channel, pose_seconds);
        for (std::size_t t = 0; t < a.size(); ++t)
            if (a[t] != b[t]) raises_[channel.node].push_back({factors, t, b[t] - a[t]});
    }
}

std::vector<int> PoseMixer::corrected_nodes() const {
    std::vector<int> nodes;
    nodes.reserve(raises_.size());
    for (const auto& entry : raises_) nodes.push_back(entry.first);
    return nodes;
}

void PoseMixer::set_correctives(int node, std::span<const float> weights, std::span<float> targets) const {
    for (const Raise& raise : raises_.at(node)) targets[raise.target] = 0;
    for (const Raise& raise : raises_.at(node)) {
        float product = raise.weight;
        for (const std::size_t pose : raise.factors) product *= pose < weights.size() ? weights[pose] : 0;
        targets[raise.target] += product;
    }
}

std::vector<int> PoseMixer::joints() const {
    std::vector<int> nodes;
    nodes.reserve(offsets_.size());
    for (const auto& entry : offsets_) nodes.push_back(entry.first);
    return nodes;
}

Transform PoseMixer::transform_of(int joint, std::span<const float> weights) const {
    Transform transform = neutral_.transforms[joint];
    for (const Offset& offset : offsets_.at(joint)) {
        const double weight = offset.pose < weights.size() ? weights[offset.pose] : 0;
        if (weight == 0) continue;
        transform.translation += offset.shift * weight;
        if (offset.turn != Vec3d{}) transform.rotation = transform.rotation * turn_by(offset.turn * weight);
    }
    return transform;
}

Pose PoseMixer::operator()(std::span<const float> weights) const {
    Pose pose = neutral_;
    for (const auto& entry : offsets_) pose.transforms[entry.first] = transform_of(entry.first, weights);
    for (const auto& entry : raises_) set_correctives(entry.first, weights, pose.weights[entry.first]);
    return pose;
}

Pose PoseMixer::only(std::size_t pose) const {
    std::vector<float> weights(pose + 1);
    weights[pose] = 1;
    return (*this)(weights);
}

} // namespace morphkit::bones
