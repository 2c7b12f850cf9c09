#include "model/hybrid/joint_weights.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/rig/pose.hpp"

namespace morphkit::bones {
namespace {

/// For each joint of the skin, the one that takes its weight.
std::vector<std::uint32_t> heirs_in(const Skin& skin, std::span<const int> parents,
                                    const std::set<int>& leaving) {
    std::vector<std::uint32_t> heirs;
    for (const int joint : skin.joints) {
        int heir = joint;
        while (heir != none && (leaving.contains(heir) || index_in(skin, heir) == skin.joints.size()))
            heir = parents[heir];
        heirs.push_back(index_in(skin, heir == none ? joint : heir));
    }
    return heirs;
}

void hand_over(VertexSet& set, std::span<const std::uint32_t> heirs) {
    for (std::size_t v = 0; v < set.positions.size(); ++v) {
        std::map<std::uint32_t, float> merged;
        bool is_changed = false;
        for (std::size_t slot = v * set.influences; slot < (v + 1) * set.influences; ++slot) {
            if (set.weights[slot] == 0) continue;
            merged[heirs[set.joints[slot]]] += set.weights[slot];
            is_changed = is_changed || heirs[set.joints[slot]] != set.joints[slot];
        }
        if (!is_changed) continue;
        std::vector<JointWeight> weights;
        weights.reserve(merged.size());
        for (const auto& [joint, weight] : merged) weights.push_back({joint, weight});
        set_weights(set, v, std::move(weights));
    }
}

} // namespace

void set_weights(VertexSet& set, std::size_t vertex, std::vector<JointWeight> weights) {
    if (const std::size_t needed = (weights.size() + 3) / 4 * 4; needed > set.influences) {
        std::vector<std::uint16_t> joints(needed * set.positions.size());
        std::vector<float> values(joints.size());
        for (std::size_t slot = 0; slot < set.joints.size(); ++slot) {
            const std::size_t to = slot / set.influences * needed + slot % set.influences;
            joints[to] = set.joints[slot];
            values[to] = set.weights[slot];
        }
        set.influences = static_cast<std::uint32_t>(needed);
        set.joints = std::move(joints);
        set.weights = std::move(values);
    }
    // Engines that take fewer influences keep the first.
    std::ranges::stable_sort(weights, std::greater<>(), &JointWeight::weight);
    weights.resize(set.influences);
    double total = 0;
    for (const JointWeight& each : weights) total += each.weight;
    for (std::size_t k = 0; k < weights.size(); ++k) {
        set.joints[vertex * set.influences + k] = static_cast<std::uint16_t>(weights[k].joint);
        set.weights[vertex * set.influences + k] = static_cast<float>(weights[k].weight / total);
    }
}

std::uint32_t index_in(const Skin& skin, int node) {
    return static_cast<std::uint32_t>(std::ranges::find(skin.joints, node) - skin.joints.begin());
}

void detach(Asset& asset, std::span<const int> joints) {
    std::set<int> leaving(joints.begin(), joints.end()), done_meshes;
    const std::vector<int> parents = parents_of(asset);
    std::vector<std::vector<std::uint32_t>> heirs;
    heirs.reserve(asset.skins.size());
    for (const Skin& skin : asset.skins) heirs.push_back(heirs_in(skin, parents, leaving));
    for (const Node& node : asset.nodes)
        if (node.mesh != none && node.skin != none && done_meshes.insert(node.mesh).second)
            for (VertexSet& set : asset.meshes[node.mesh].vertex_sets) hand_over(set, heirs[node.skin]);
    for (std::size_t s = 0; s < asset.skins.size(); ++s) {
        Skin& skin = asset.skins[s];
        while (heirs[s][skin.joints.size() - 1] < skin.joints.size() - 1) skin.joints.pop_back();
        skin.inverse_binds.resize(skin.joints.size());
        for (const int joint : skin.joints) leaving.erase(joint);
    }
    for (const Clip& clip : asset.clips)
        for (const Channel& channel : clip.channels) leaving.erase(channel.node);
    for (int last = static_cast<int>(asset.nodes.size()) - 1;
         leaving.contains(last) && parents[last] != none && asset.nodes[last].children.empty(); --last) {
        std::erase(asset.nodes[parents[last]].children, last);
        asset.nodes.pop_back();
    }
}

} // namespace morphkit::bones
