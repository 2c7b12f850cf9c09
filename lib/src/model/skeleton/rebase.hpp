#pragma once

#include "model/rig/pose.hpp"

// Motion, told again for a skeleton whose joints have other parents, axes or scales.
namespace morphkit {

/// A node's new world matrix is `before * world * after[node]`, in any pose.
struct Rebase {
    std::vector<int> parents;
    Mat4 before;
    std::vector<Mat4> after;

    /// The new local matrices, from the old world matrices.
    std::vector<Mat4> locals(std::span<const Mat4> world) const;
};

/// The matrix without its scale, shear and mirror.
Mat4 rigid_part(const Mat4& matrix);

/// Whether the channel holds a node's translation, rotation or scale.
bool moves_node(const Channel& channel);

/// Times at which straight keys follow all these channels. No two are further apart than `longest_gap_s`, or
/// than a sixtieth of a second on a cubic curve, unless that takes thousands of keys.
std::vector<float> linear_key_times(std::span<const Channel> channels, float longest_gap_s = 1e9F);

/// Collects a node's local transforms, one a key, and makes channels of them.
class TransformTrack {
public:
    void add(const Transform& transform);
    /// Appends a thinned channel for each property that ever differs from `rest`.
    void append_channels(int node, const Transform& rest, std::span<const float> times,
                         std::vector<Channel>& channels) const;

private:
    std::array<std::vector<float>, 3> values_; ///< By `Property`.
};

/// Gives the nodes these parents and these rigid world matrices, and bakes the meshes as `posed` leaves them,
/// with their shapes. Clips move as before, after `before`.
void set_rest_pose(Asset& asset, const std::vector<int>& parents, std::span<const Mat4> posed,
                   const Mat4& before);

/// Moves a set's vertices, and turns its normals, tangents and shapes, by one matrix a vertex. Returns
/// whether most of them were mirrored, so that their triangles must be reversed.
bool transform_vertices(VertexSet& set, std::span<const Mat4> matrices);

} // namespace morphkit
