#include "model/rig/skin_binding.hpp"

#include <algorithm>
#include <utility>

#include "model/rig/pose.hpp"

namespace morphkit {

void bind_skin(Asset& asset, int node, Skin skin) {
    if (skin.joints.back() == none) {
        skin.joints.back() = static_cast<int>(asset.nodes.size());
        asset.nodes[node].children.push_back(skin.joints.back());
        asset.nodes.push_back({.name = asset.nodes[node].name + "_unweighted"});
    }
    const auto same = std::ranges::find(asset.skins, skin);
    asset.nodes[node].skin = static_cast<int>(same - asset.skins.begin());
    if (same == asset.skins.end()) asset.skins.push_back(std::move(skin));
}

void give_skins_a_common_root(Asset& asset) {
    const std::vector<int> parents = parents_of(asset);
    const auto root_of = [&](int node) {
        while (parents[node] != none) node = parents[node];
        return node;
    };
    const auto is_scattered = [&](const Skin& skin) {
        return std::ranges::any_of(skin.joints,
                                   [&](int joint) { return root_of(joint) != root_of(skin.joints[0]); });
    };
    if (std::ranges::none_of(asset.skins, is_scattered)) return;
    const int root = static_cast<int>(asset.nodes.size());
    asset.nodes.push_back({.name = "RootNode", .children = std::exchange(asset.scenes[0].roots, {root})});
}

} // namespace morphkit
