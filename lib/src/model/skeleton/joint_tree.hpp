#pragma once

#include <vector>

#include "morphkit/asset.hpp"

namespace morphkit {

/// The nodes, parents first.
std::vector<int> parents_first(const Asset& asset);

/// An asset's nodes at rest, and how much of its meshes each moves.
struct JointTree {
    explicit JointTree(const Asset& asset);

    /// From the root down to the node, which is last.
    std::vector<int> path_to(int node) const;
    bool is_under(int node, int ancestor) const;
    /// The lowest node that is, or is above, both. It may be `none`.
    int fork_of(int a, int b) const;

    std::vector<int> parents;
    std::vector<int> order; ///< Parents first.
    std::vector<Vec3d> places;
    std::vector<double> own_weight;     ///< Skin weights, summed. A rigid mesh counts for its node's parent.
    std::vector<double> carried_weight; ///< With that of all the nodes below.
};

} // namespace morphkit
