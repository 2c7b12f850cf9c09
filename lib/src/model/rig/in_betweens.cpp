#include "model/rig/in_betweens.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

double error_mm(const Asset& asset, std::span<const Mat4> world, int node, std::size_t in_between) {
    const Mesh& mesh = asset.meshes[asset.nodes[node].mesh];
    const Target& target = mesh.targets[in_between];
    double worst = 0;
    for (const VertexSet& set : mesh.vertex_sets) {
        const Shape &own = set.shapes[in_between], &main = set.shapes[target.in_between_of];
        const std::vector<Vec3> before = dense_deltas(own, own.positions, set.positions.size());
        const std::vector<Vec3> full = dense_deltas(main, main.positions, set.positions.size());
        const VertexMatrices world_from_mesh(asset, world, node, set);
        for (std::size_t v = 0; v < before.size(); ++v)
            worst = std::max<double>(
                worst,
                length(transform_vector(world_from_mesh[v], full[v] * target.in_between_at - before[v])));
    }
    return worst * mm_per_metre;
}

/// A slider stands at the mean of its targets' places, weighted by their weights.
void to_sliders(std::vector<float>& weights, std::span<const Target> targets) {
    for (std::size_t i = 0; i < weights.size(); ++i)
        if (const Target& target = targets[i % targets.size()]; target.in_between_of != none)
            weights[i - i % targets.size() + target.in_between_of] += weights[i] * target.in_between_at;
}

void drop_from(Asset& asset, int mesh_index) {
    Mesh& mesh = asset.meshes[mesh_index];
    const std::vector<Target> targets = mesh.targets;
    for (Node& node : asset.nodes)
        if (node.mesh == mesh_index) to_sliders(node.weights, targets);
    for (const Target& target : targets)
        if (target.in_between_of != none)
            mesh.targets[target.in_between_of].default_weight += target.default_weight * target.in_between_at;
    for (Clip& clip : asset.clips)
        for (Channel& channel : clip.channels)
            if (channel.property == Property::weights && channel.node != none &&
                asset.nodes[channel.node].mesh == mesh_index)
                to_sliders(channel.values, targets);
    std::vector<bool> is_in_between(targets.size());
    for (std::size_t t = 0; t < targets.size(); ++t) is_in_between[t] = targets[t].in_between_of != none;
    remove_targets(asset, mesh_index, is_in_between);
}

} // namespace

std::vector<DroppedInBetween> drop_in_betweens(Asset& asset) {
    const std::vector<Mat4> world = world_matrices(asset, default_pose(asset));
    std::vector<DroppedInBetween> dropped;
    for (int m = 0; m < static_cast<int>(asset.meshes.size()); ++m) {
        const Mesh& mesh = asset.meshes[m];
        const std::size_t before = dropped.size();
        for (std::size_t t = 0; t < mesh.targets.size(); ++t) {
            if (mesh.targets[t].in_between_of == none) continue;
            DroppedInBetween& entry = dropped.emplace_back(DroppedInBetween{mesh.name, mesh.targets[t].name});
            for (int node = 0; node < static_cast<int>(asset.nodes.size()); ++node)
                if (asset.nodes[node].mesh == m)
                    entry.error_mm = std::max(entry.error_mm, error_mm(asset, world, node, t));
        }
        if (dropped.size() > before) drop_from(asset, m);
    }
    return dropped;
}

} // namespace morphkit
