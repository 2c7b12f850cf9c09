#pragma once

#include <span>
#include <vector>

#include "model/rig/face_shapes.hpp"

// Which nodes of an asset belong to which character, and to which of its levels of detail (LODs).

namespace morphkit {

struct FaceGroup {
    int skin_node = none;
    int lod_of = none;      ///< As `Face::lod_of`.
    std::vector<int> nodes; ///< Ascending. A node that several LODs use, such as the hair, is in each.
};

/// Empty unless the rig holds two faces or more. The most detailed comes first.
std::vector<FaceGroup> group_faces(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes);

/// What these nodes, which ascend, draw of `rig`, with its vertices and shapes numbered anew.
FlatRig only_nodes(const FlatRig& rig, std::span<const int> nodes);

/// The same with every number kept: the other nodes lose only their triangles and their deltas.
FlatRig with_others_hidden(FlatRig rig, std::span<const int> nodes);

} // namespace morphkit
