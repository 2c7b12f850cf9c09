#pragma once

#include <optional>

#include "model/rig/flat_rig.hpp"
#include "morphkit/pose.hpp"

// Dual-quaternion skinning (Kavan and others 2008), and where linear skinning falls short of it.
namespace morphkit {

/// The nearest rotation, or mirrored rotation, without the scale, shear and translation.
Mat4 rotation_part(Mat4 matrix);

/// As `VertexMatrices`, but the joints' rigid motions blend as dual quaternions. Their scales blend linearly
/// and act first. It refers to `set`, which must outlive it.
class DualQuaternionMatrices {
public:
    DualQuaternionMatrices(const Asset& asset, std::span<const Mat4> world_from_node, int node,
                           const VertexSet& set);

    Mat4 operator[](std::size_t vertex) const;

private:
    struct Joint {
        Quat real, dual;
        Mat4 stretch;
    };

    const VertexSet* set_;
    VertexMatrices linear_;
    std::vector<Joint> palette_;
};

/// The rig's positions in `pose`.
std::vector<Vec3> posed_positions(const Asset& asset, const FlatRig& rig, const Pose& pose,
                                  Skinning skinning);

/// What must be added to each vertex of a set for linear skinning to put it where dual quaternions do.
/// A vertex that linear skinning all but flattens gets nothing, since no delta would survive.
std::vector<Vec3> dual_quaternion_deltas(const Asset& asset, std::span<const Mat4> world_from_node, int node,
                                         const VertexSet& set);

/// The joint's own rotation when the mesh was bound to it, or else its rotation in the file.
Quat bind_rotation(const Asset& asset, int joint);

struct Turned {
    int clip = none;
    double seconds = 0;
    double degrees = 0;
};

/// The key at which a clip, or any clip for `none`, turns the joint furthest from its bind rotation.
std::optional<Turned> furthest_turn(const Asset& asset, int joint, int clip = none);

} // namespace morphkit
