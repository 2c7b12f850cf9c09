#include "ops/animate/vrma.hpp"

#include <algorithm>

#include "base/core/json.hpp"
#include "base/geometry/transform.hpp"
#include "io/gltf/write_gltf.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/thinning.hpp"
#include "model/skeleton/rebase.hpp"

namespace morphkit {
namespace {

constexpr const char* vrma_extension = "VRMC_vrm_animation";

int stand_in_node(const Asset& file, const Json& entry) {
    const Json& node = member(entry, "node");
    return node.is_number_unsigned() && node < file.nodes.size() ? node.get<int>() : none;
}

const Channel* channel_on(const Clip& clip, int node, Property property) {
    const auto found = std::ranges::find_if(clip.channels, [&](const Channel& channel) {
        return node != none && channel.node == node && channel.property == property;
    });
    return found == clip.channels.end() ? nullptr : &*found;
}

void add_gaze_curves(const Channel& look, Take& take) {
    Curve yaw{"LeftEyeYaw"}, pitch{"LeftEyePitch"};
    for (const double seconds : take.times) {
        const std::vector<float> q = sample_channel(look, seconds);
        const Vec3d ahead = column(rotation_matrix(normalized(Quat{q[0], q[1], q[2], q[3]})), 2);
        yaw.values.push_back(static_cast<float>(std::atan2(ahead.x, ahead.z)));
        pitch.values.push_back(static_cast<float>(std::atan2(-ahead.y, std::hypot(ahead.x, ahead.z))));
    }
    take.curves.insert(take.curves.end(),
                       {yaw, pitch, {"RightEyeYaw", yaw.values}, {"RightEyePitch", pitch.values}});
}

/// The avatar's humanoid with no turn in any joint. The format leaves the eyes to the gaze.
HumanoidRig stand_in_skeleton(const HumanoidRig& avatar) {
    std::vector<Node> nodes;
    Humanoid humanoid;
    for (const HumanBone& bone : human_bones()) {
        if (!avatar.humanoid.contains(bone.name) || bone.name.ends_with("Eye")) continue;
        const auto place = [&](const std::string& name) {
            return name.empty() ? Vec3d{} : column(avatar.t_pose[avatar.humanoid.at(name)], 3);
        };
        const std::string above = bone_above(humanoid, bone.name);
        humanoid[bone.name] = static_cast<int>(nodes.size());
        if (!above.empty()) nodes[humanoid[above]].children.push_back(humanoid[bone.name]);
        nodes.push_back({.name = bone.name, .transform = {place(bone.name) - place(above)}});
    }
    return humanoid_rig(std::move(nodes), std::move(humanoid));
}

Channel gaze_channel(int node, std::span<const double> times, const Gaze& gaze) {
    // At a right angle, loaders cannot tell the pitch from the yaw.
    constexpr float steepest_deg = 89;
    const auto radians = [&](float degrees) {
        return std::clamp(degrees, -steepest_deg, steepest_deg) / degrees_per_radian;
    };
    Channel channel{node, Property::rotation, Interpolation::linear, {times.begin(), times.end()}, 4};
    for (std::size_t i = 0; i < times.size(); ++i) {
        const Quat q =
            axis_angle({0, 1, 0}, radians(gaze.yaw[i])) * axis_angle({1, 0, 0}, radians(gaze.pitch[i]));
        channel.values.insert(channel.values.end(), {float(q.x), float(q.y), float(q.z), float(q.w)});
    }
    return channel;
}

} // namespace

bool is_vrma(const Asset& file) {
    return member(parse_kept(file.kept), "extensions").contains(vrma_extension);
}

std::vector<Take> takes_of_vrma(const Asset& file) {
    if (!is_vrma(file)) return {};
    const Json root = parse_kept(file.kept), &meanings = member(member(root, "extensions"), vrma_extension);
    std::vector<Node> skeleton;
    skeleton.reserve(file.nodes.size());
    for (const Node& node : file.nodes)
        skeleton.push_back({node.name, node.children, node.transform, node.matrix});
    for (const auto& bone : member(member(meanings, "humanoid"), "humanBones").items())
        if (const int node = stand_in_node(file, bone.value()); node != none)
            mark_human_bone(skeleton[node], bone.key());
    std::vector<Take> takes;
    for (const Clip& clip : file.clips) {
        const std::vector<float> times = linear_key_times(clip.channels);
        if (times.empty()) continue;
        Take take{clip.name, {times.begin(), times.end()}, {}, skeleton};
        for (const char* kind : {"preset", "custom"})
            for (const auto& expression : member(member(meanings, "expressions"), kind).items()) {
                const Channel* weights =
                    channel_on(clip, stand_in_node(file, expression.value()), Property::translation);
                if (weights == nullptr) continue;
                Curve& curve = take.curves.emplace_back(Curve{expression.key()});
                for (const float seconds : times)
                    curve.values.push_back(std::clamp(sample_channel(*weights, seconds)[0], 0.0F, 1.0F));
            }
        // Exporters key every expression. A blinkLeft that stays at zero must not stand for the blink.
        std::erase_if(take.curves, [](const Curve& curve) { return std::ranges::max(curve.values) == 0; });
        if (const Channel* look =
                channel_on(clip, stand_in_node(file, member(meanings, "lookAt")), Property::rotation))
            add_gaze_curves(*look, take);
        std::ranges::copy_if(clip.channels, std::back_inserter(take.motion), [&](const Channel& channel) {
            return moves_node(channel) && !skeleton[channel.node].kept.empty();
        });
        if (!take.curves.empty() || !take.motion.empty()) takes.push_back(std::move(take));
    }
    return takes;
}

Bytes encode_vrma(const Asset& avatar, const Take& weights, const Gaze& gaze, std::span<const Channel> motion,
                  double tolerance, AnimatedClip& report) {
    const HumanoidRig rig = humanoid_rig(avatar), skeleton = stand_in_skeleton(rig);
    Asset file = skeleton.nodes;
    Clip clip{report.name, carried_motion(rig, motion, skeleton)};
    for (const Channel& channel : clip.channels)
        if (std::ranges::count(report.joints, file.nodes[channel.node].name) == 0)
            report.joints.push_back(file.nodes[channel.node].name);
    Json meanings{{"specVersion", "1.0"}};
    for (const auto& [bone, node] : skeleton.humanoid)
        meanings["humanoid"]["humanBones"][bone] = {{"node", node}};
    const auto add_stand_in = [&](const std::string& name, Json& entry) {
        entry = {{"node", file.nodes.size()}};
        file.nodes.push_back({name});
        return static_cast<int>(file.nodes.size()) - 1;
    };
    for (const Curve& curve : weights.curves) {
        Json& entry = meanings["expressions"][is_vrm_preset(curve.name) ? "preset" : "custom"][curve.name];
        Channel channel{add_stand_in(curve.name, entry),
                        Property::translation,
                        Interpolation::linear,
                        {weights.times.begin(), weights.times.end()},
                        3};
        for (const float weight : curve.values)
            channel.values.insert(channel.values.end(), {std::clamp(weight, 0.0F, 1.0F), 0, 0});
        if (tolerance > 0) thin_keys(channel, tolerance);
        report.keys = std::max(report.keys, channel.times.size());
        clip.channels.push_back(std::move(channel));
    }
    if (!gaze.yaw.empty()) {
        clip.channels.push_back(
            gaze_channel(add_stand_in("lookAt", meanings["lookAt"]), weights.times, gaze));
        if (tolerance > 0) thin_keys(clip.channels.back(), tolerance);
    }
    if (clip.channels.empty()) return {};
    file.clips = {std::move(clip)};
    const std::vector<int> parents = parents_of(file);
    std::vector<int>& roots = file.scenes.emplace_back().roots;
    for (int node = 0; node < std::ssize(parents); ++node)
        if (parents[node] == none) roots.push_back(node);
    file.kept =
        dump_kept({{"extensions", {{vrma_extension, meanings}}}, {"extensionsUsed", {vrma_extension}}});
    return encode_glb(file);
}

} // namespace morphkit
