#include "model/hybrid/pose_mixer.hpp"

#include <algorithm>

#include "model/hybrid/turns.hpp"
#include "model/rig/curves.hpp"

namespace morphkit::bones {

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
        std::vector<std::size_t> factors;
        for (const std::string& name : factors_of(clip))
            factors.push_back(std::ranges::find(poses, name, &ShapePose::name) - poses.begin());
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
