#include "model/rig/pose.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/visibility.hpp"

namespace morphkit {
namespace {

/// `roots` and all below them, parents first. A stack of our own, since chains may be very long.
std::vector<int> depth_first(const Asset& asset, std::span<const int> roots) {
    std::vector<int> order, waiting(roots.rbegin(), roots.rend());
    std::vector<bool> seen(asset.nodes.size());
    while (!waiting.empty()) {
        const int node = waiting.back();
        waiting.pop_back();
        if (seen[node]) continue;
        seen[node] = true;
        order.push_back(node);
        waiting.insert(waiting.end(), asset.nodes[node].children.rbegin(), asset.nodes[node].children.rend());
    }
    return order;
}

std::vector<int> parentless(std::span<const int> parents) {
    std::vector<int> roots;
    for (std::size_t node = 0; node < parents.size(); ++node)
        if (parents[node] == none) roots.push_back(static_cast<int>(node));
    return roots;
}

} // namespace

Pose default_pose(const Asset& asset) {
    Pose pose;
    for (const Node& node : asset.nodes) {
        pose.transforms.push_back(node.transform);
        std::vector<float>& weights = pose.weights.emplace_back(node.weights);
        if (node.mesh == none || !weights.empty()) continue;
        for (const Target& target : asset.meshes[node.mesh].targets) weights.push_back(target.default_weight);
    }
    return pose;
}

Pose neutral_pose(const Asset& asset) {
    Pose pose = default_pose(asset);
    for (std::vector<float>& weights : pose.weights) std::ranges::fill(weights, 0.0F);
    return pose;
}

Pose pose_at(const Asset& asset, const Clip& clip, double seconds) {
    Pose pose = default_pose(asset);
    for (const Channel& channel : clip.channels) {
        if (channel.node == none) continue;
        const std::vector<float> v = sample_channel(channel, seconds);
        Transform& transform = pose.transforms[channel.node];
        switch (channel.property) {
        case Property::translation: transform.translation = {v[0], v[1], v[2]}; break;
        case Property::rotation: transform.rotation = normalized(Quat{v[0], v[1], v[2], v[3]}); break;
        case Property::scale: transform.scale = {v[0], v[1], v[2]}; break;
        case Property::weights: pose.weights[channel.node] = v; break;
        case Property::other: break;
        }
    }
    return pose;
}

std::vector<int> parents_of(const Asset& asset) {
    std::vector<int> parents(asset.nodes.size(), none);
    for (std::size_t node = 0; node < asset.nodes.size(); ++node)
        for (const int child : asset.nodes[node].children) parents[child] = static_cast<int>(node);
    return parents;
}

std::vector<int> drawn_nodes(const Asset& asset) {
    std::vector<int> roots;
    for (const Scene& scene : asset.scenes) roots.insert(roots.end(), scene.roots.begin(), scene.roots.end());
    std::vector<int> nodes = depth_first(asset, asset.scenes.empty() ? parentless(parents_of(asset)) : roots);
    const std::vector<Visibility> states = node_visibility(asset);
    std::erase_if(nodes, [&](int node) {
        return asset.nodes[node].mesh == none || states[node] > Visibility::lower_lod;
    });
    return nodes;
}

std::vector<Mat4> world_matrices(const Asset& asset, const Pose& pose) {
    const std::vector<int> parents = parents_of(asset);
    std::vector<Mat4> world(asset.nodes.size());
    for (const int node : depth_first(asset, parentless(parents))) {
        const Mat4 local = asset.nodes[node].matrix.value_or(to_matrix(pose.transforms[node]));
        world[node] = parents[node] == none ? local : world[parents[node]] * local;
    }
    return world;
}

VertexMatrices::VertexMatrices(const Asset& asset, std::span<const Mat4> world_from_node, int node,
                               const VertexSet& set)
    : set_(&set), rigid_(world_from_node[node]) {
    if (asset.nodes[node].skin == none || set.influences == 0) return;
    const Skin& skin = asset.skins[asset.nodes[node].skin];
    for (std::size_t j = 0; j < skin.joints.size(); ++j)
        palette_.push_back(world_from_node[skin.joints[j]] * skin.inverse_binds[j]);
}

Mat4 VertexMatrices::operator[](std::size_t vertex) const {
    if (palette_.empty()) return rigid_;
    Mat4 blend{{}};
    double total = 0;
    for (std::size_t slot = vertex * set_->influences; slot < (vertex + 1) * set_->influences; ++slot) {
        const double weight = set_->weights[slot];
        if (weight == 0) continue;
        total += weight;
        const Mat4& joint = palette_[set_->joints[slot]];
        for (std::size_t i = 0; i < 16; ++i) blend.values[i] += weight * joint.values[i];
    }
    // As in renderers: weights are normalized, and a vertex with none follows its first joint.
    if (total == 0)
        return palette_[std::min<std::size_t>(set_->joints[vertex * set_->influences], palette_.size() - 1)];
    const double scale = 1 / total;
    for (double& value : blend.values) value *= scale;
    return blend;
}

std::vector<Vec3> morphed_positions(const VertexSet& set, std::span<const float> weights) {
    std::vector<Vec3> positions = set.positions;
    for (std::size_t t = 0; t < weights.size(); ++t) {
        if (weights[t] == 0) continue;
        const Shape& shape = set.shapes[t];
        for (std::size_t i = 0; i < shape.vertices.size(); ++i)
            positions[shape.vertices[i]] += shape.positions[i] * weights[t];
    }
    return positions;
}

std::vector<Vec3> posed_positions(const VertexSet& set, std::span<const float> weights,
                                  const VertexMatrices& world_from_mesh) {
    std::vector<Vec3> positions = morphed_positions(set, weights);
    for (std::size_t v = 0; v < positions.size(); ++v)
        positions[v] = transform_point(world_from_mesh[v], positions[v]);
    return positions;
}

} // namespace morphkit
