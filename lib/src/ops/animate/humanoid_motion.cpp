#include "ops/animate/humanoid_motion.hpp"

#include <algorithm>

#include "base/core/json.hpp"
#include "base/geometry/transform.hpp"
#include "model/skeleton/joint_tree.hpp"
#include "model/skeleton/rebase.hpp"
#include "model/skeleton/t_pose.hpp"
#include "model/vrm/avatar.hpp"

namespace morphkit {
namespace {

/// For each node of `to`, the node of `from` that it turns with, or `none` if it only follows its parent.
std::vector<int> leading_nodes(const HumanoidRig& from, std::span<const Channel> motion,
                               const HumanoidRig& to) {
    const std::vector<int> parents = parents_of(from.nodes);
    std::vector<int> leaders(to.nodes.nodes.size(), none);
    for (const auto& [bone, node] : to.humanoid) {
        const int leader = node_of(from.humanoid, bone);
        std::string above = bone_above(to.humanoid, bone);
        while (!above.empty() && !from.humanoid.contains(above)) above = bone_above(to.humanoid, above);
        // A bone takes over the turns of the joints above it that `to` lacks.
        for (int joint = leader; joint != none && joint != node_of(from.humanoid, above);
             joint = parents[joint])
            if (std::ranges::count(motion, joint, &Channel::node) > 0) leaders[node] = leader;
    }
    return leaders;
}

} // namespace

HumanoidRig humanoid_rig(std::vector<Node> nodes, Humanoid humanoid) {
    HumanoidRig rig{{.nodes = std::move(nodes)}, std::move(humanoid)};
    for (Node& node : rig.nodes.nodes) node.mesh = node.skin = none;
    rig.t_pose = world_matrices(rig.nodes, neutral_pose(rig.nodes));
    return rig;
}

HumanoidRig humanoid_rig(const Asset& asset) {
    const std::optional<VrmAvatar> avatar = vrm_avatar(asset);
    HumanoidRig rig = humanoid_rig(asset.nodes, avatar ? avatar->humanoid : find_humanoid(asset).bones);
    if (avatar && avatar->is_version_0) {
        rig.facing = scale_matrix({-1, 1, -1});
        for (Mat4& world : rig.t_pose) world = rig.facing * world;
    } else if (!avatar && missing_bones(rig.humanoid).empty()) {
        TPose pose = t_pose(asset, rig.humanoid);
        rig.facing = pose.facing;
        rig.t_pose = std::move(pose.world);
    }
    return rig;
}

std::vector<Channel> carried_motion(const HumanoidRig& from, std::span<const Channel> motion,
                                    const HumanoidRig& to) {
    const std::vector<int> leaders = leading_nodes(from, motion, to), parents = parents_of(to.nodes),
                           order = parents_first(to.nodes);
    const int hips = node_of(to.humanoid, "hips");
    const std::vector<float> times = linear_key_times(motion, 1.0F / 30);
    const Clip clip{.channels = {motion.begin(), motion.end()}};
    std::vector<Mat4> rest;
    rest.reserve(order.size());
    for (const Node& node : to.nodes.nodes) rest.push_back(node.matrix.value_or(to_matrix(node.transform)));
    std::vector<TransformTrack> tracks(rest.size());
    std::vector<Mat4> world(rest.size());
    for (const float seconds : times) {
        const std::vector<Mat4> theirs = world_matrices(from.nodes, pose_at(from.nodes, clip, seconds));
        for (const int node : order) {
            const Mat4 above = parents[node] == none ? to.facing : world[parents[node]];
            const int leader = leaders[node];
            world[node] = above * rest[node];
            if (leader == none) continue;
            const Mat4 now = from.facing * theirs[leader], &then = from.t_pose[leader];
            Transform local = decompose(rest[node]);
            local.rotation =
                decompose(inverse(above) * rigid_part(now) * inverse(rigid_part(then)) * to.t_pose[node])
                    .rotation;
            if (node == hips && column(then, 3).y > 0) {
                const Vec3d start = column(to.t_pose[node], 3);
                local.translation =
                    transform_point(inverse(above), start + (column(now, 3) - column(then, 3)) *
                                                                (start.y / column(then, 3).y));
            }
            tracks[node].add(local);
            world[node] = above * to_matrix(local);
        }
    }
    std::vector<Channel> channels;
    for (const int node : order) tracks[node].append_channels(node, decompose(rest[node]), times, channels);
    return channels;
}

void mark_human_bone(Node& node, const std::string& bone) {
    node.kept = dump_kept({{"extras", {{"humanBone", bone}}}});
}

Humanoid marked_humanoid(const Take& take) {
    Humanoid humanoid;
    for (int node = 0; node < std::ssize(take.skeleton); ++node)
        if (const Json bone = member(member(parse_kept(take.skeleton[node].kept), "extras"), "humanBone");
            bone.is_string() && find_human_bone(bone.get<std::string>()) != nullptr)
            humanoid[bone] = node;
    return humanoid;
}

} // namespace morphkit
