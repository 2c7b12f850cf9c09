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

} // namespace morphkit::bones
