#pragma once

#include "face/anatomy.hpp"
#include "model/rig/face_shapes.hpp"

// Parts of a face that joints move.
namespace morphkit {

/// For each vertex, how much of it follows `node` when that moves: by skin weights, or by its own node.
std::vector<float> weights_under(const Asset& asset, const FlatRig& rig, int node);

/// The highest node that carries these vertices and leaves the skull and `others` behind, or `none`.
int own_joint(const Asset& asset, const FlatRig& rig, const Anatomy& anatomy,
              std::span<const std::uint32_t> vertices, std::span<const std::uint32_t> others = {});

/// For each vertex, how much of it the ancestors of `node` move directly.
std::vector<float> weights_above(const Asset& asset, const FlatRig& rig, int node);

/// The lowest joint of a skin that carries these vertices, or `none`.
int lowest_joint_carrying(const Asset& asset, const FlatRig& rig, std::span<const std::uint32_t> vertices);

/// The lowest joint of a skin that carries the skull, or `none`.
int head_joint(const Asset& asset, const FlatRig& rig, const Anatomy& anatomy);

/// Whether a skin lists the node among its joints. A mesh's own node can move it too, but seldom does.
bool is_skin_joint(const Asset& asset, int node);

/// Whether the jaw's joint opens the mouth, with jawOpen absent or only a corrective.
bool is_jaw_on_joint(const Anatomy& anatomy, const FaceShapes& shapes);

/// The best motion at hand that opens the mouth: jawOpen, a turn of the jaw's joint, or a viseme.
Shape mouth_opening(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes, const Anatomy& anatomy);

} // namespace morphkit
