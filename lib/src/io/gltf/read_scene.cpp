#include "io/gltf/read_scene.hpp"

#include "base/geometry/transform.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/properties.hpp"
#include <utility>

namespace morphkit::gltf {
namespace {

std::vector<int> node_list(const Document& document, const Json& object, std::string_view key) {
    std::vector<int> nodes;
    for (const Json& node : array_member(object, key)) nodes.push_back(document.index(node, "nodes"));
    return nodes;
}

template <std::size_t count>
std::array<double, count> numbers(const Json& object, std::string_view key,
                                  std::array<double, count> values) {
    const Json& list = array_member(object, key);
    if (!list.empty() && list.size() != count) fail("{} must have {} numbers", key, count);
    for (std::size_t i = 0; i < list.size(); ++i) {
        values[i] = list[i];
        if (!std::isfinite(static_cast<float>(values[i]))) fail("{} is not finite", key);
    }
    return values;
}

Node read_node(const Document& document, const Json& json, const Asset& asset) {
    const auto t = numbers<3>(json, "translation", {0, 0, 0}), s = numbers<3>(json, "scale", {1, 1, 1});
    const auto r = numbers<4>(json, "rotation", {0, 0, 0, 1});
    Node node{.name = name_of(json),
              .children = node_list(document, json, "children"),
              .transform = {{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}},
              .mesh = document.optional_index(member(json, "mesh"), "meshes"),
              .skin = document.optional_index(member(json, "skin"), "skins"),
              .kept = kept_without(json, {"name", "children", "translation", "rotation", "scale", "matrix",
                                          "mesh", "skin", "weights"})};
    if (const Mat4 matrix{numbers<16>(json, "matrix", Mat4().values)}; matrix != Mat4()) node.matrix = matrix;
    if (node.mesh != none) node.weights = array_member(json, "weights").get<std::vector<float>>();
    if (!node.weights.empty()) node.weights.resize(asset.meshes[node.mesh].targets.size());
    if (!std::ranges::all_of(node.weights, [](float w) { return std::isfinite(w); }))
        fail("a weight is not finite");
    return node;
}

void check_hierarchy(const Asset& asset) {
    std::vector<bool> has_parent(asset.nodes.size());
    for (const Node& node : asset.nodes) {
        for (const int child : node.children) {
            if (has_parent[child]) fail("node {} has more than one parent", child);
            has_parent[child] = true;
        }
    }
    // With one parent each, the nodes that no root reaches are those in or under a cycle.
    std::vector<int> reached;
    for (std::size_t node = 0; node < asset.nodes.size(); ++node)
        if (!has_parent[node]) reached.push_back(static_cast<int>(node));
    for (std::size_t i = 0; i < reached.size(); ++i)
        for (const int child : asset.nodes[reached[i]].children) reached.push_back(child);
    if (reached.size() < asset.nodes.size()) fail("the nodes form a cycle: one is its own ancestor");
}

Skin read_skin(const Document& document, const Json& json) {
    Skin skin{name_of(json),
              node_list(document, json, "joints"),
              {},
              kept_without(json, {"name", "joints", "inverseBindMatrices"})};
    if (skin.joints.empty()) fail("it has no joints");
    skin.inverse_binds.resize(skin.joints.size());
    const int accessor = document.optional_index(member(json, "inverseBindMatrices"), "accessors");
    if (accessor == none) return skin;
    const std::vector<float> values = read_floats(document, accessor);
    if (values.size() < 16 * skin.joints.size()) fail("it has fewer inverse bind matrices than joints");
    for (std::size_t j = 0; j < skin.joints.size(); ++j)
        std::copy_n(&values[16 * j], 16, skin.inverse_binds[j].values.begin());
    return skin;
}

void check_joints(const Node& node, const Asset& asset) {
    if (node.mesh == none || node.skin == none) return;
    const std::size_t joint_count = asset.skins[node.skin].joints.size();
    for (const VertexSet& set : asset.meshes[node.mesh].vertex_sets)
        for (std::size_t slot = 0; slot < set.joints.size(); ++slot)
            if (set.joints[slot] >= joint_count && set.weights[slot] != 0)
                fail("the joint index {} is past its skin's {} joints", set.joints[slot], joint_count);
}

Channel read_channel(const Document& document, const Json& json, const Json& samplers, const Asset& asset) {
    const std::uint64_t sampler_index = size_member(json, "sampler");
    if (sampler_index >= samplers.size()) fail("sampler {} does not exist", sampler_index);
    const Json &sampler = samplers[sampler_index], &target = json.at("target");
    const int output = document.index(member(sampler, "output"), "accessors");
    Channel channel{.node = document.optional_index(member(target, "node"), "nodes"),
                    .property = property_named(target.value("path", "")),
                    .interpolation = interpolation_named(sampler.value("interpolation", "LINEAR")),
                    .times = read_floats(document, document.index(member(sampler, "input"), "accessors")),
                    .values = read_floats(document, output),
                    .kept_sampler = kept_without(sampler, {"input", "output", "interpolation"})};
    if (channel.times.empty() || !std::ranges::is_sorted(channel.times))
        fail("its times are absent or not in order");

    const std::size_t rows = channel.times.size() * (channel.interpolation == Interpolation::cubic ? 3 : 1);
    const int mesh = channel.node == none ? none : asset.nodes[channel.node].mesh;
    channel.width = static_cast<std::uint32_t>(channel.values.size() / rows);
    if (channel.property == Property::weights && mesh != none)
        channel.width = asset.meshes[mesh].targets.size();
    if (channel.property == Property::translation || channel.property == Property::scale) channel.width = 3;
    if (channel.property == Property::rotation) channel.width = 4;
    if (channel.width == 0 || channel.values.size() != rows * channel.width)
        fail("it has {} numbers where its {} keys need {}", channel.values.size(), channel.times.size(),
             rows * channel.width);
    if (channel.property == Property::weights && mesh == none && channel.node != none)
        fail("its node has no mesh");

    Json rest = json;
    rest.erase("sampler");
    rest["target"].erase("node");
    if (channel.property != Property::other) rest["target"].erase("path");
    if (rest["target"].empty()) rest.erase("target");
    channel.kept = dump_kept(rest);
    return channel;
}

Clip read_clip(const Document& document, const Json& json, Asset& asset) {
    Clip clip{.name = name_of(json), .kept = kept_without(json, {"name", "channels", "samplers"})};
    for (const Json& channel_json : array_member(json, "channels")) {
        const Channel& channel = clip.channels.emplace_back(within("channel", clip.channels.size(), [&] {
            return read_channel(document, channel_json, array_member(json, "samplers"), asset);
        }));
        if (channel.node == none || channel.property == Property::weights) continue;
        // The specification forbids animating a matrix, but loaders allow it.
        Node& node = asset.nodes[channel.node];
        if (node.matrix) node.transform = decompose(*std::exchange(node.matrix, std::nullopt));
    }
    return clip;
}

} // namespace

void read_scene_graph(const Document& document, Asset& asset) {
    asset.nodes = read_each(document, "nodes", "node",
                            [&](const Json& json) { return read_node(document, json, asset); });
    check_hierarchy(asset);
    asset.scenes = read_each(document, "scenes", "scene", [&](const Json& json) {
        return Scene{name_of(json), node_list(document, json, "nodes"),
                     kept_without(json, {"name", "nodes"})};
    });
    asset.skins =
        read_each(document, "skins", "skin", [&](const Json& json) { return read_skin(document, json); });
    for (std::size_t n = 0; n < asset.nodes.size(); ++n)
        within("node", n, [&] { check_joints(asset.nodes[n], asset); });
    asset.clips = read_each(document, "animations", "animation",
                            [&](const Json& json) { return read_clip(document, json, asset); });
}

} // namespace morphkit::gltf
