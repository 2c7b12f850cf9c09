// A blend of rotations is no rotation: its determinant is the share of the volume that is left there.
#include "ops/audit/volume.hpp"

#include <algorithm>
#include <set>

#include "base/core/parallel.hpp"
#include "base/geometry/islands.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/skinning.hpp"

namespace morphkit {
namespace {

constexpr double least_lost_share = 0.01;
/// A smaller turn loses less than `least_lost_share`.
constexpr double least_turn_deg = 10;

/// Whether the vertex follows both the joint, or one below it, and some other.
bool straddles(const VertexSet& set, std::size_t vertex, const std::vector<bool>& is_below) {
    std::array<bool, 2> has{};
    for (std::size_t slot = vertex * set.influences; slot < (vertex + 1) * set.influences; ++slot)
        if (set.weights[slot] > 0) has[is_below[set.joints[slot]] ? 1 : 0] = true;
    return has[0] && has[1];
}

VolumeLoss loss_at(const Asset& asset, const FlatRig& rig, std::span<const Vec3> areas, int joint,
                   const Turned& turned) {
    const Clip& clip = asset.clips[turned.clip];
    const std::vector<Mat4> world = world_matrices(asset, pose_at(asset, clip, turned.seconds));
    const std::vector<int> parents = parents_of(asset);
    const std::string& name = asset.nodes[joint].name;
    VolumeLoss loss{name.empty() ? std::to_string(joint) : name,
                    clip.name.empty() ? std::to_string(turned.clip) : clip.name, turned.seconds,
                    turned.degrees};
    double total_area = 0;
    for (const FlatPart& part : rig.parts) {
        const VertexSet& set = asset.meshes[part.mesh].vertex_sets[part.vertex_set];
        const VertexMatrices linear(asset, world, part.node, set);
        if (!linear.is_skinned()) continue;
        const DualQuaternionMatrices dual(asset, world, part.node, set);
        std::vector<bool> is_below;
        for (int node : asset.skins[asset.nodes[part.node].skin].joints) {
            while (node != none && node != joint) node = parents[node];
            is_below.push_back(node == joint);
        }
        for (std::size_t v = 0; v < set.positions.size(); ++v) {
            if (!straddles(set, v, is_below)) continue;
            const Mat4 flat = linear[v], full = dual[v];
            if (determinant(full) == 0) continue;
            const double share = 1 - determinant(flat) / determinant(full),
                         area = length(areas[part.first_vertex + v]);
            const Vec3 apart =
                transform_point(flat, set.positions[v]) - transform_point(full, set.positions[v]);
            total_area += area;
            loss.mean_share += share * area;
            loss.worst_share = std::max(loss.worst_share, share);
            loss.shortfall_mm = std::max(loss.shortfall_mm, mm_per_metre * length(apart));
        }
    }
    if (total_area > 0) loss.mean_share /= total_area;
    return loss;
}

} // namespace

std::vector<VolumeLoss> volume_losses(const Asset& asset) {
    std::set<int> joints;
    for (const Skin& skin : asset.skins) joints.insert(skin.joints.begin(), skin.joints.end());
    std::vector<std::pair<int, Turned>> turns;
    for (const int joint : joints)
        if (const std::optional<Turned> turned = furthest_turn(asset, joint);
            turned && turned->degrees > least_turn_deg)
            turns.emplace_back(joint, *turned);
    if (turns.empty()) return {};
    const FlatRig rig = flatten(asset);
    const std::vector<Vec3> areas = vertex_areas(rig.positions, rig.triangles);
    std::vector<VolumeLoss> losses(turns.size());
    parallel_for(turns.size(), [&](std::size_t i) {
        losses[i] = loss_at(asset, rig, areas, turns[i].first, turns[i].second);
    });
    std::erase_if(losses, [](const VolumeLoss& loss) { return loss.worst_share < least_lost_share; });
    std::ranges::stable_sort(losses, std::greater<>(), &VolumeLoss::shortfall_mm);
    return losses;
}

} // namespace morphkit
