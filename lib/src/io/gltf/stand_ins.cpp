#include "io/gltf/stand_ins.hpp"

#include <algorithm>

#include "base/core/json.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/visibility.hpp"

namespace morphkit::gltf {

void add_stand_ins(const Asset& asset, Json& root) {
    const std::vector<Visibility> states = node_visibility(asset);
    std::vector<Mat4> world;
    for (std::size_t n = 0; n < states.size(); ++n) {
        if (asset.nodes[n].mesh == none || states[n] == Visibility::shown ||
            states[n] == Visibility::switched_off)
            continue;
        if (world.empty()) world = world_matrices(asset, neutral_pose(asset));
        Json& nodes = root["nodes"];
        Json stand_in{{"name", asset.nodes[n].name}};
        stand_in["extras"]["morphkit"]["standsFor"] = n;
        for (const char* key : {"mesh", "skin", "weights"}) {
            if (nodes[n].contains(key)) stand_in[key] = nodes[n][key];
            nodes[n].erase(key);
        }
        if (const auto [t, r, s] = decompose(world[n]); asset.nodes[n].skin == none)
            stand_in.update({{"translation", {t.x, t.y, t.z}},
                             {"rotation", {r.x, r.y, r.z, r.w}},
                             {"scale", {s.x, s.y, s.z}}});
        for (std::size_t c = 0; c < member(root, "animations").size(); ++c)
            for (Json& channel : root["animations"][c]["channels"])
                if (Json& target = channel["target"];
                    member(target, "node") == n && member(target, "path") == "weights")
                    target["node"] = nodes.size();
        nodes.push_back(std::move(stand_in));
    }
}

void fold_stand_ins(Asset& asset) {
    const std::vector<int> parents = parents_of(asset);
    for (int last = static_cast<int>(asset.nodes.size()) - 1; last > 0; --last) {
        const Node& stand_in = asset.nodes[last];
        const Json index =
            member(member(member(parse_kept(stand_in.kept), "extras"), "morphkit"), "standsFor");
        if (!index.is_number_unsigned() || index >= last || parents[last] != none ||
            !stand_in.children.empty())
            return;
        Node& home = asset.nodes[index.get<std::size_t>()];
        const auto lists_it = [&](const std::vector<int>& nodes) {
            return std::ranges::count(nodes, last) > 0;
        };
        if (home.mesh != none || home.name != stand_in.name ||
            std::ranges::any_of(asset.scenes, lists_it, &Scene::roots) ||
            std::ranges::any_of(asset.skins, lists_it, &Skin::joints))
            return;
        home.mesh = stand_in.mesh;
        home.skin = stand_in.skin;
        home.weights = stand_in.weights;
        for (Clip& clip : asset.clips)
            for (Channel& channel : clip.channels)
                if (channel.node == last) channel.node = index;
        asset.nodes.pop_back();
    }
}

} // namespace morphkit::gltf
