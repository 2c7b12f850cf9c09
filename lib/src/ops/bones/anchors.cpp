#include "ops/bones/anchors.hpp"

#include <algorithm>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/skin_binding.hpp"

namespace morphkit::bones {
namespace {

/// The head is the deepest joint that carries this much of the upper face, or else of all that moves.
constexpr double head_share = 0.85;
/// In face space.
constexpr Vec3 upper_face{1.0F, 0.6F, 1.0F};
/// Exporters key every joint of every clip, and their still curves differ by rounding.
constexpr double curve_noise = 1e-4;

bool changes(const Channel& channel, const Transform& rest) {
    const Vec3d v = channel.property == Property::translation ? rest.translation : rest.scale;
    const Quat& q = rest.rotation;
    const bool is_turn = channel.property == Property::rotation;
    const bool is_cubic = channel.interpolation == Interpolation::cubic;
    for (std::size_t key = 0; key < channel.times.size(); ++key) {
        const float* at = &channel.values[channel.width * (is_cubic ? 3 * key + 1 : key)];
        const Quat apart = is_turn ? conjugate(q) * Quat{at[0], at[1], at[2], at[3]} : Quat{};
        if (is_turn ? length(Vec3d{apart.x, apart.y, apart.z}) > curve_noise
                    : length(Vec3d{at[0], at[1], at[2]} - v) > curve_noise * length(v))
            return true;
    }
    return false;
}

/// The nodes that a clip moves, and those that an application would: the eyes, the jaw and the tongue.
std::vector<bool> live_nodes(const InputRig& input) {
    const Asset& asset = input.asset;
    std::vector<bool> is_live(asset.nodes.size());
    for (const Clip& clip : asset.clips)
        for (const Channel& channel : clip.channels)
            if (channel.node != none && channel.property < Property::weights && !is_live[channel.node])
                is_live[channel.node] = changes(channel, asset.nodes[channel.node].transform);
    if (const std::optional<Anatomy>& face = input.anatomy)
        for (const int node : {face->eyes[0].joint, face->eyes[1].joint, face->jaw_joint, face->teeth_joint,
                               face->tongue_joint})
            if (node != none) is_live[node] = true;
    return is_live;
}

bool is_under(std::span<const int> parents, int node, int top) {
    while (node != none && node != top) node = parents[node];
    return node == top;
}

/// A joint that goes wherever all these nodes go.
int add_base_joint(Asset& asset, std::span<const int> parents, std::span<const int> nodes, int body) {
    for (int above = nodes[0]; body == none && above != none; above = parents[above])
        if (std::ranges::all_of(nodes, [&](int node) { return is_under(parents, node, above); }))
            body = above;
    const int joint = add_node(asset, body, "base");
    for (Scene& scene : asset.scenes)
        if (body == none &&
            std::ranges::any_of(scene.roots, [&](int root) { return is_under(parents, nodes[0], root); }))
            scene.roots.push_back(joint);
    return joint;
}

void bind_rigidly(Asset& asset, int node, int joint, const Mat4& inverse_bind) {
    if (asset.nodes[node].kept.find(ext_instancing) != std::string::npos)
        fail("\"{}\" is drawn with {}, so it cannot take a skin", printable(asset.nodes[node].name),
             ext_instancing);
    const int old = asset.nodes[node].skin;
    Skin skin = old == none ? Skin{} : asset.skins[old];
    auto index = static_cast<std::uint16_t>(std::ranges::find(skin.joints, joint) - skin.joints.begin());
    if (index == skin.joints.size()) {
        skin.joints.push_back(joint);
        skin.inverse_binds.push_back(inverse_bind);
    }
    bind_skin(asset, node, std::move(skin));
    for (VertexSet& set : asset.meshes[asset.nodes[node].mesh].vertex_sets) {
        if (old != none && set.influences > 0) continue;
        set.influences = 4;
        set.joints.assign(4 * set.positions.size(), 0);
        set.weights.assign(4 * set.positions.size(), 0);
        for (std::size_t v = 0; v < set.positions.size(); ++v) {
            set.joints[4 * v] = index;
            set.weights[4 * v] = 1;
        }
    }
}

/// Returns the joints that it made.
std::vector<int> skin_loose_meshes(InputRig& input, const std::vector<bool>& moves) {
    Asset& asset = input.asset;
    const std::vector<bool> is_live = live_nodes(input);
    const std::vector<int> parents = parents_of(asset);
    std::map<int, std::set<int>> nodes_of_body;
    for (const FlatPart& part : input.rig.parts) {
        const auto first = moves.begin() + part.first_vertex, end = first + part.vertex_count;
        const bool has_skin = asset.nodes[part.node].skin != none;
        if ((has_skin && input.set_of(part).influences > 0) || std::find(first, end, true) == end) continue;
        int body = part.node;
        while (!has_skin && body != none && !is_live[body] && !is_skin_joint(asset, body))
            body = parents[body];
        nodes_of_body[body].insert(part.node);
    }
    std::vector<int> made;
    for (const auto& [body, members] : nodes_of_body) {
        const std::vector nodes(members.begin(), members.end());
        const int joint = body != none && is_skin_joint(asset, body)
                              ? body
                              : made.emplace_back(add_base_joint(asset, parents, nodes, body));
        const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
        for (const int node : nodes) bind_rigidly(asset, node, joint, inverse(world[joint]) * world[node]);
    }
    return made;
}

/// Calls `visit(joint, weight)` with the skin's own numbers and weights that add up to one.
template <typename Visit>
void for_each_influence(const InputRig& input, const FlatPart& part, std::uint32_t vertex, Visit visit) {
    const VertexSet& set = input.set_of(part);
    if (input.asset.nodes[part.node].skin == none || set.influences == 0) return;
    const std::size_t first = std::size_t{vertex - part.first_vertex} * set.influences;
    float total = 0;
    for (std::size_t slot = first; slot < first + set.influences; ++slot) total += set.weights[slot];
    const std::size_t last_joint = input.asset.skins[input.asset.nodes[part.node].skin].joints.size() - 1;
    if (total == 0) return visit(std::min<std::uint32_t>(set.joints[first], last_joint), 1.0F);
    for (std::size_t slot = first; slot < first + set.influences; ++slot)
        if (set.weights[slot] > 0) visit(set.joints[slot], set.weights[slot] / total);
}

/// `none` if no one node carries enough.
int find_head(const InputRig& input, const std::vector<bool>& moves, std::span<const int> parents) {
    const Asset& asset = input.asset;
    std::vector<double> own(asset.nodes.size()), carried(asset.nodes.size());
    double total = 0;
    for (std::uint32_t v = 0; v < moves.size(); ++v) {
        if (!moves[v]) continue;
        if (input.anatomy) {
            const Vec3 at = input.anatomy->frame.to_face(input.rig.positions[v]);
            if (input.anatomy->tissues[v] != Tissue::skin || std::abs(at.x) > upper_face.x ||
                std::abs(at.y) > upper_face.y || std::abs(at.z) > upper_face.z)
                continue;
        }
        const FlatPart& part = part_of(input.rig, v);
        total += 1;
        for_each_influence(input, part, v, [&](std::uint32_t joint, float weight) {
            own[asset.skins[asset.nodes[part.node].skin].joints[joint]] += weight;
        });
    }
    for (int node = 0; node < std::ssize(own); ++node)
        for (int above = node; own[node] > 0 && above != none; above = parents[above])
            carried[above] += own[node];
    int head = none;
    for (int node = 0; node < std::ssize(own); ++node)
        if (carried[node] > head_share * total && is_under(parents, node, head)) head = node;
    return head;
}

/// Whether every skin that lists `joint` lists `other` too, and has the two carry a vertex to one place.
bool moves_as(const Asset& asset, std::span<const Mat4> world, int joint, int other) {
    return std::ranges::all_of(asset.skins, [&](const Skin& skin) {
        const std::size_t a = std::ranges::find(skin.joints, joint) - skin.joints.begin(),
                          b = std::ranges::find(skin.joints, other) - skin.joints.begin();
        if (a == skin.joints.size() || b == skin.joints.size()) return a == skin.joints.size();
        const Mat4 apart =
            world[joint] * skin.inverse_binds[a] * inverse(world[other] * skin.inverse_binds[b]);
        constexpr double rounding = 1e-5;
        return std::ranges::equal(apart.values, Mat4{}.values,
                                  [](double x, double y) { return std::abs(x - y) < rounding; });
    });
}

} // namespace

Anchors find_anchors(InputRig& input, const std::vector<bool>& moves) {
    const std::vector<int> made = skin_loose_meshes(input, moves);
    const Asset& asset = input.asset;
    const std::vector<int> parents = parents_of(asset);
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    const std::vector<bool> is_live = live_nodes(input);
    const int head = find_head(input, moves, parents);

    Anchors anchors{.of_node = std::vector(asset.nodes.size(), none)};
    std::set<int> joints;
    for (const Skin& skin : asset.skins) joints.insert(skin.joints.begin(), skin.joints.end());
    for (const int joint : joints) {
        const bool is_made = std::ranges::find(made, joint) != made.end();
        if (!is_made && !is_under(parents, joint, head)) continue;
        // Joints that only a maker's own face rig would drive use up every influence, so they give way.
        int anchor = joint;
        if (input.anatomy && head != none && !is_made)
            while (anchor != head && !is_live[anchor]) anchor = parents[anchor];
        if (!moves_as(asset, world, joint, anchor)) anchor = joint;
        const auto known = std::ranges::find(anchors.nodes, anchor);
        anchors.of_node[joint] = static_cast<int>(known - anchors.nodes.begin());
        if (known == anchors.nodes.end()) anchors.nodes.push_back(anchor);
    }
    return anchors;
}

SplitWeights split_weights(const InputRig& input, const Anchors& anchors, std::uint32_t vertex) {
    const FlatPart& part = part_of(input.rig, vertex);
    SplitWeights split;
    for_each_influence(input, part, vertex, [&](std::uint32_t joint, float weight) {
        const int anchor =
            anchors.of_node[input.asset.skins[input.asset.nodes[part.node].skin].joints[joint]];
        const auto known =
            std::ranges::find(split.shares, static_cast<std::uint32_t>(anchor), &JointWeight::joint);
        if (known != split.shares.end())
            known->weight += weight;
        else if (anchor != none && split.shares.size() < most_influences)
            split.shares.push_back({static_cast<std::uint32_t>(anchor), weight});
        else
            split.kept.push_back({joint, weight});
    });
    std::ranges::stable_sort(split.shares, std::greater<>(), &JointWeight::weight);
    return split;
}

} // namespace morphkit::bones
