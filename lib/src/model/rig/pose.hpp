#pragma once

#include <span>
#include <vector>

#include "morphkit/asset.hpp"

namespace morphkit {

/// The state of every node: its local transform, and the weights of its mesh's targets.
struct Pose {
    std::vector<Transform> transforms;
    std::vector<std::vector<float>> weights;
};

/// As the file shows it: the nodes' own transforms and the default weights.
Pose default_pose(const Asset& asset);

/// The nodes' own transforms, with every weight at zero.
Pose neutral_pose(const Asset& asset);

/// The default pose with the channels of `clip` applied.
Pose pose_at(const Asset& asset, const Clip& clip, double seconds);

/// Each node's parent, or `none`.
std::vector<int> parents_of(const Asset& asset);

/// The nodes that draw a mesh in some scene, depth first. With no scene, every node that has a mesh.
std::vector<int> drawn_nodes(const Asset& asset);

/// world_from_node for every node.
std::vector<Mat4> world_matrices(const Asset& asset, const Pose& pose);

/// world_from_mesh for each vertex of a set that a node draws: its blended joints, or else the node.
/// It refers to `set`, which must outlive it.
class VertexMatrices {
public:
    VertexMatrices(const Asset& asset, std::span<const Mat4> world_from_node, int node, const VertexSet& set);

    Mat4 operator[](std::size_t vertex) const;
    bool is_skinned() const { return !palette_.empty(); }

private:
    const VertexSet* set_;
    Mat4 rigid_;
    std::vector<Mat4> palette_;
};

/// Mesh-space positions under the target weights.
std::vector<Vec3> morphed_positions(const VertexSet& set, std::span<const float> weights);

/// World-space positions: morphs, then linear blend skinning or the node's transform.
std::vector<Vec3> posed_positions(const VertexSet& set, std::span<const float> weights,
                                  const VertexMatrices& world_from_mesh);

} // namespace morphkit
