#include "io/fbx/moved_skins.hpp"

#include <algorithm>
#include <map>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/fbx/takes.hpp"
#include "model/rig/pose.hpp"

namespace morphkit::fbx {
namespace {

/// Exporters round matrices to single precision; this is 0.1 mm at a metre.
constexpr double matrix_tolerance = 1e-4;

bool is_same_matrix(const Mat4& a, const Mat4& b) {
    const double size = largest_stretch(a);
    for (std::size_t k = 0; k < 3; ++k)
        if (length(column(a, k) - column(b, k)) > matrix_tolerance * size) return false;
    return length(column(a, 3) - column(b, 3)) <= matrix_tolerance * std::max(1.0, length(column(a, 3)));
}

/// The nearest node that holds both the mesh's node and every joint, or `none`.
int common_ancestor(const std::vector<int>& parents, int node, const Skin& skin) {
    const auto is_below_node = [&](int joint) {
        if (joint == none) return true;
        while (joint != none && joint != node) joint = parents[joint];
        return joint == node;
    };
    while (node != none && !std::ranges::all_of(skin.joints, is_below_node)) node = parents[node];
    return node;
}

std::optional<Mat4> bind_pose_of(const Document& document, const Hierarchy& hierarchy, int model) {
    if (model == none) return Mat4();
    if (model >= std::ssize(hierarchy.models)) return std::nullopt;
    const std::int64_t id = hierarchy.models[model].object->record->integer();
    for (const Object& pose : document.objects()) {
        if (pose.kind != "Pose" || pose.subtype != "BindPose") continue;
        for (const Record& entry : pose.record->children)
            if (entry.name == "PoseNode" && entry["Node"].integer() == id)
                if (const std::optional<Mat4> matrix = read_matrix(document, entry["Matrix"]))
                    return hierarchy.space.world(*matrix);
    }
    return std::nullopt;
}

/// Whether some joint has moved just as the mesh has. Then the character was moved as a whole, which
/// riggers keep from counting twice with a switch that FBX does not store.
bool has_moved_with_skeleton(const BoundSkin& bound, const std::vector<Mat4>& world, int node) {
    for (std::size_t j = 0; j < bound.skin.joints.size(); ++j)
        if (const int joint = bound.skin.joints[j];
            joint != none && is_same_matrix(world[joint] * bound.skin.inverse_binds[j], world[node]))
            return true;
    return false;
}

bool is_animated_below(const Asset& asset, const std::vector<int>& parents, int node, int ancestor) {
    const Pose rest = default_pose(asset);
    for (; node != ancestor; node = parents[node])
        for (const Clip& clip : asset.clips)
            for (const Channel& channel : clip.channels)
                if (channel.node == node && channel.property != Property::weights && !is_idle(channel, rest))
                    return true;
    return false;
}

/// Copies the nodes from below `ancestor` down to each joint, with their curves, to below `holder`.
void copy_skeleton(Asset& asset, const std::vector<int>& parents, int ancestor, int holder, Skin& skin,
                   const std::string& suffix) {
    std::map<int, int> copy_of{{ancestor, holder}};
    for (int& joint : skin.joints) {
        if (joint == none) continue;
        std::vector<int> missing;
        for (int node = joint; !copy_of.contains(node); node = parents[node]) missing.push_back(node);
        for (auto node = missing.rbegin(); node != missing.rend(); ++node) {
            copy_of[*node] = static_cast<int>(asset.nodes.size());
            asset.nodes[copy_of[parents[*node]]].children.push_back(copy_of[*node]);
            asset.nodes.push_back(
                {.name = asset.nodes[*node].name + suffix, .transform = asset.nodes[*node].transform});
        }
        joint = copy_of[joint];
    }
    copy_of.erase(ancestor);
    for (Clip& clip : asset.clips)
        for (std::size_t c = 0, count = clip.channels.size(); c < count; ++c) {
            const auto copy = copy_of.find(clip.channels[c].node);
            if (copy == copy_of.end() || clip.channels[c].property == Property::weights) continue;
            clip.channels.push_back(clip.channels[c]);
            clip.channels.back().node = copy->second;
        }
}

} // namespace

void follow_moved_mesh(const Document& document, const Hierarchy& hierarchy, int node, BoundSkin& bound,
                       Loaded& loaded) {
    if (!bound.world_from_mesh) return;
    Asset& asset = loaded.asset;
    const std::vector<int> parents = parents_of(asset);
    const std::vector<Mat4> world = world_matrices(asset, default_pose(asset));
    // What the mesh and its joints inherit from one ancestor counts once.
    const int ancestor = common_ancestor(parents, node, bound.skin);
    const Mat4 now = ancestor == none ? world[node] : inverse(world[ancestor]) * world[node];
    const std::optional<Mat4> ancestor_at_bind = bind_pose_of(document, hierarchy, ancestor);
    const bool may_have_moved = ancestor_at_bind && !is_same_matrix(world[node], *bound.world_from_mesh) &&
                                !(ancestor != none && is_same_matrix(now, Mat4())) &&
                                !has_moved_with_skeleton(bound, world, node);
    const Mat4 at_bind = may_have_moved ? inverse(*ancestor_at_bind) * *bound.world_from_mesh : now;
    if (is_same_matrix(now, at_bind) && !is_animated_below(asset, parents, node, ancestor)) return;

    const std::string name = asset.nodes[node].name;
    const int holder = static_cast<int>(asset.nodes.size());
    document.budget().take(parents.size(), sizeof(Node));
    asset.nodes[node].children.push_back(holder);
    asset.nodes.push_back({.name = name + "_bind_space", .transform = decompose(inverse(at_bind))});
    copy_skeleton(asset, parents, ancestor, holder, bound.skin, "_" + name);
    loaded.notes.push_back(
        {Note::Kind::warning, "fbx/moved-skin",
         fmt::format("mesh \"{0}\": its node moves after it was skinned, so it is bound to a copy of the "
                     "skeleton, whose joints end in \"_{0}\"; bind it again in place to keep one skeleton",
                     printable(name))});
}

} // namespace morphkit::fbx
