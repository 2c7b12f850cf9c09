#include "model/skeleton/joint_tree.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "model/rig/pose.hpp"

namespace morphkit {

std::vector<int> parents_first(const Asset& asset) {
    const std::vector<int> parents = parents_of(asset);
    std::vector<int> order;
    for (int node = 0; node < std::ssize(parents); ++node)
        if (parents[node] == none) order.push_back(node);
    for (std::size_t i = 0; i < order.size(); ++i)
        std::ranges::copy(asset.nodes[order[i]].children, std::back_inserter(order));
    return order;
}

JointTree::JointTree(const Asset& asset)
    : parents(parents_of(asset)), order(parents_first(asset)), own_weight(asset.nodes.size()) {
    for (const Mat4& world : world_matrices(asset, neutral_pose(asset))) places.push_back(column(world, 3));
    for (const int drawn : drawn_nodes(asset)) {
        const Node& node = asset.nodes[drawn];
        for (const VertexSet& set : asset.meshes[node.mesh].vertex_sets) {
            if (node.skin == none && parents[drawn] != none)
                own_weight[parents[drawn]] += static_cast<double>(set.positions.size());
            for (std::size_t slot = 0; node.skin != none && slot < set.weights.size(); ++slot)
                if (set.weights[slot] > 0)
                    own_weight[asset.skins[node.skin].joints[set.joints[slot]]] += set.weights[slot];
        }
    }
    carried_weight = own_weight;
    for (auto node = order.rbegin(); node != order.rend(); ++node)
        if (parents[*node] != none) carried_weight[parents[*node]] += carried_weight[*node];
}

std::vector<int> JointTree::path_to(int node) const {
    std::vector<int> path;
    for (; node != none; node = parents[node]) path.push_back(node);
    std::ranges::reverse(path);
    return path;
}

bool JointTree::is_under(int node, int ancestor) const {
    return node != ancestor && std::ranges::count(path_to(node), ancestor) > 0;
}

int JointTree::fork_of(int a, int b) const {
    const std::vector<int> first = path_to(a), second = path_to(b);
    const auto parting = std::ranges::mismatch(first, second).in1;
    return parting == first.begin() ? none : *(parting - 1);
}

} // namespace morphkit
