#include "ops/bones/attach.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "base/core/fail.hpp"
#include "base/geometry/transform.hpp"
#include "ops/bones/measure.hpp"

namespace morphkit::bones {
namespace {

/// A child of an unevenly scaled node would shear as it turns, so such an anchor gets a node that undoes
/// that.
int mount_on(Asset& asset, int anchor, const Mat4& world) {
    constexpr double even_scale = 1.0005;
    if (largest_stretch(world) <= even_scale * smallest_stretch(world)) return anchor;
    const Vec3d scale{1 / length(column(world, 0)), 1 / length(column(world, 1)),
                      1 / length(column(world, 2))};
    return add_node(asset, anchor, "mount", {.scale = scale});
}

std::vector<int> add_joint_nodes(Asset& asset, const Anchors& anchors, const SkinSolution& solution) {
    std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    std::map<std::uint32_t, int> mounts;
    for (const NewJoint& joint : solution.joints)
        if (const int anchor = anchors.nodes[joint.anchor]; !mounts.contains(joint.anchor))
            mounts[joint.anchor] = mount_on(asset, anchor, world[anchor]);
    world = world_matrices(asset, neutral_pose(asset));
    std::vector<int> nodes;
    int fitted = 0;
    for (const NewJoint& joint : solution.joints) {
        const int mount = mounts[joint.anchor];
        nodes.push_back(add_node(asset, mount,
                                 joint.name.empty() ? fmt::format("face{:02}", ++fitted) : joint.name,
                                 {.translation = transform_point(inverse(world[mount]), joint.pivot)}));
    }
    return nodes;
}

void set_weights(VertexSet& set, std::size_t vertex, std::vector<JointWeight> weights) {
    if (const std::size_t needed = (weights.size() + 3) / 4 * 4; needed > set.influences) {
        std::vector<std::uint16_t> joints(needed * set.positions.size());
        std::vector<float> values(joints.size());
        for (std::size_t slot = 0; slot < set.joints.size(); ++slot) {
            const std::size_t to = slot / set.influences * needed + slot % set.influences;
            joints[to] = set.joints[slot];
            values[to] = set.weights[slot];
        }
        set.influences = static_cast<std::uint32_t>(needed);
        set.joints = std::move(joints);
        set.weights = std::move(values);
    }
    // Engines that take fewer influences keep the first.
    std::ranges::stable_sort(weights, std::greater<>(), &JointWeight::weight);
    weights.resize(set.influences);
    double total = 0;
    for (const JointWeight& each : weights) total += each.weight;
    for (std::size_t k = 0; k < weights.size(); ++k) {
        set.joints[vertex * set.influences + k] = static_cast<std::uint16_t>(weights[k].joint);
        set.weights[vertex * set.influences + k] = static_cast<float>(weights[k].weight / total);
    }
}

std::uint32_t index_in(const Skin& skin, int node) {
    return static_cast<std::uint32_t>(std::ranges::find(skin.joints, node) - skin.joints.begin());
}

/// The index of `node` in the skin. If it is new there, it is bound so as to stand for `anchor` at rest.
std::uint32_t enrolled(Skin& skin, std::span<const Mat4> world, int node, int anchor) {
    const std::uint32_t index = index_in(skin, node);
    if (index < skin.joints.size()) return index;
    check_limit(index + 1, std::numeric_limits<std::uint16_t>::max(), "joints");
    skin.inverse_binds.push_back(inverse(world[node]) * world[anchor] *
                                 skin.inverse_binds[index_in(skin, anchor)]);
    skin.joints.push_back(node);
    return index;
}

void note_replaced_joints(const InputRig& input, const Anchors& anchors, const Gathered& gathered,
                          std::vector<Note>& notes) {
    std::set<int> replaced;
    for (const FlatPart& part : input.rig.parts) {
        const VertexSet& set = input.set_of(part);
        for (std::size_t slot = 0; slot < set.weights.size(); ++slot) {
            if (set.weights[slot] == 0 ||
                gathered.point_of[part.first_vertex + slot / set.influences] == none)
                continue;
            const int node = input.asset.skins[input.asset.nodes[part.node].skin].joints[set.joints[slot]];
            if (anchors.of_node[node] != none && anchors.nodes[anchors.of_node[node]] != node)
                replaced.insert(node);
        }
    }
    std::vector<std::string> names;
    names.reserve(replaced.size());
    for (const int node : replaced) names.push_back(input.asset.nodes[node].name);
    if (!names.empty())
        notes.push_back(
            {Note::Kind::loss, "bones/replaced-joints",
             "these joints, which no clip moves, gave up their weights on the face: " + listed(names)});
}

/// For each joint of the skin, the one that takes its weight.
std::vector<std::uint32_t> heirs_in(const Skin& skin, std::span<const int> parents,
                                    const std::set<int>& leaving) {
    std::vector<std::uint32_t> heirs;
    for (const int joint : skin.joints) {
        int heir = joint;
        while (heir != none && (leaving.contains(heir) || index_in(skin, heir) == skin.joints.size()))
            heir = parents[heir];
        heirs.push_back(index_in(skin, heir == none ? joint : heir));
    }
    return heirs;
}

void hand_over(VertexSet& set, std::span<const std::uint32_t> heirs) {
    for (std::size_t v = 0; v < set.positions.size(); ++v) {
        std::map<std::uint32_t, float> merged;
        bool is_changed = false;
        for (std::size_t slot = v * set.influences; slot < (v + 1) * set.influences; ++slot) {
            if (set.weights[slot] == 0) continue;
            merged[heirs[set.joints[slot]]] += set.weights[slot];
            is_changed = is_changed || heirs[set.joints[slot]] != set.joints[slot];
        }
        if (!is_changed) continue;
        std::vector<JointWeight> weights;
        weights.reserve(merged.size());
        for (const auto& [joint, weight] : merged) weights.push_back({joint, weight});
        set_weights(set, v, std::move(weights));
    }
}

} // namespace

std::vector<int> attach(Asset& asset, const InputRig& input, const Anchors& anchors, const Gathered& gathered,
                        const SkinSolution& solution, std::vector<Note>& notes) {
    std::vector<int> nodes = add_joint_nodes(asset, anchors, solution);
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    for (std::uint32_t v = 0; v < gathered.point_of.size(); ++v) {
        if (gathered.point_of[v] == none) continue;
        const FlatPart& part = part_of(input.rig, v);
        Skin& skin = asset.skins[asset.nodes[part.node].skin];
        std::vector<JointWeight> weights = split_weights(input, anchors, v).kept;
        for (const JointWeight& each : solution.weights[gathered.point_of[v]]) {
            const bool is_anchor = each.joint < anchors.nodes.size();
            const std::size_t added = each.joint - anchors.nodes.size();
            const int anchor = anchors.nodes[is_anchor ? each.joint : solution.joints[added].anchor];
            weights.push_back(
                {enrolled(skin, world, is_anchor ? anchor : nodes[added], anchor), each.weight});
        }
        set_weights(asset.meshes[part.mesh].vertex_sets[part.vertex_set], v - part.first_vertex,
                    std::move(weights));
    }
    note_replaced_joints(input, anchors, gathered, notes);
    return nodes;
}

void detach(Asset& asset, std::span<const int> joints) {
    std::set<int> leaving(joints.begin(), joints.end()), done_meshes;
    const std::vector<int> parents = parents_of(asset);
    std::vector<std::vector<std::uint32_t>> heirs;
    heirs.reserve(asset.skins.size());
    for (const Skin& skin : asset.skins) heirs.push_back(heirs_in(skin, parents, leaving));
    for (const Node& node : asset.nodes)
        if (node.mesh != none && node.skin != none && done_meshes.insert(node.mesh).second)
            for (VertexSet& set : asset.meshes[node.mesh].vertex_sets) hand_over(set, heirs[node.skin]);
    for (std::size_t s = 0; s < asset.skins.size(); ++s) {
        Skin& skin = asset.skins[s];
        while (heirs[s][skin.joints.size() - 1] < skin.joints.size() - 1) skin.joints.pop_back();
        skin.inverse_binds.resize(skin.joints.size());
        for (const int joint : skin.joints) leaving.erase(joint);
    }
    for (const Clip& clip : asset.clips)
        for (const Channel& channel : clip.channels) leaving.erase(channel.node);
    for (int last = static_cast<int>(asset.nodes.size()) - 1;
         leaving.contains(last) && parents[last] != none && asset.nodes[last].children.empty(); --last) {
        std::erase(asset.nodes[parents[last]].children, last);
        asset.nodes.pop_back();
    }
}

} // namespace morphkit::bones
