#include "model/rig/visibility.hpp"

#include <algorithm>

#include "base/core/json.hpp"
#include "model/rig/pose.hpp"

namespace morphkit {
namespace {

Json node_state(const Node& node, const char* holder, const char* owner, const char* key) {
    if (node.kept.find(owner) == std::string::npos) return {};
    return member(member(member(parse_kept(node.kept), holder), owner), key);
}

} // namespace

std::vector<Visibility> node_visibility(const Asset& asset) {
    using enum Visibility;
    const std::vector<int> parents = parents_of(asset);
    std::vector<Visibility> states(asset.nodes.size(), shown);
    std::vector<int> waiting;
    for (int n = 0; n < std::ssize(parents); ++n)
        if (parents[n] == none) waiting.push_back(n);
    while (!waiting.empty()) {
        const Node& node = asset.nodes[waiting.back()];
        Visibility& state = states[waiting.back()];
        waiting.pop_back();
        const Json is_hidden = node_state(node, "extras", "morphkit", "hidden");
        if (is_hidden == true) state = hidden;
        if (is_hidden == false && state == hidden) state = shown;
        if (node_state(node, "extensions", "KHR_node_visibility", "visible") == false)
            state = std::max(state, switched_off);
        const bool has_levels = is_lod_group(node);
        for (const int child : node.children) {
            states[child] = has_levels && child != node.children[0] ? std::max(state, lower_lod) : state;
            waiting.push_back(child);
        }
    }
    return states;
}

void set_hidden(Node& node, bool is_hidden) {
    Json kept = parse_kept(node.kept);
    kept["extras"]["morphkit"]["hidden"] = is_hidden;
    node.kept = dump_kept(kept);
}

bool is_lod_group(const Node& node) {
    return node_state(node, "extras", "morphkit", "lodGroup").is_array();
}

std::vector<bool> blended_materials(const Asset& asset) {
    std::vector<bool> is_blended;
    for (const Material& material : asset.materials)
        is_blended.push_back(member(parse_kept(material.kept), "alphaMode") == "BLEND");
    return is_blended;
}

std::uint64_t draw_calls_of(const Asset& asset) {
    std::uint64_t draws = 0;
    for (const int node : drawn_nodes(asset)) draws += asset.meshes[asset.nodes[node].mesh].primitives.size();
    return draws;
}

} // namespace morphkit
