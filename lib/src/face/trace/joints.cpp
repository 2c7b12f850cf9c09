#include "face/trace/joints.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "model/rig/edit_targets.hpp"

namespace morphkit {
namespace {

/// Chins drop 0.35 eye distances or more under a jawOpen that works alone.
constexpr float corrective_chin_travel = 0.12F;
constexpr double open_jaw_deg = 18;
/// Shares of the skin weight that a joint of one part carries.
constexpr float most_of_part = 0.6F, little_of_rest = 0.3F;
/// The upper face, around the origin of face space: no joint of the face carries all of this.
constexpr Vec3 skull_box{0.9F, 0.7F, 1.2F};

/// Calls `visit(node, weight)` for each node that moves the vertex directly.
template <typename Visit>
void for_each_mover(const Asset& asset, const FlatRig& rig, std::uint32_t vertex, Visit visit) {
    const FlatPart& part = part_of(rig, vertex);
    const VertexSet& set = asset.meshes[part.mesh].vertex_sets[part.vertex_set];
    const int skin = asset.nodes[part.node].skin;
    if (skin == none || set.influences == 0) return visit(part.node, 1.0F);
    const std::size_t first = std::size_t{vertex - part.first_vertex} * set.influences;
    for (std::size_t slot = first; slot < first + set.influences; ++slot)
        if (set.weights[slot] > 0) visit(asset.skins[skin].joints[set.joints[slot]], set.weights[slot]);
}

/// For each node, the share of these vertices that it carries, itself or through the nodes below it.
std::vector<float> shares_carried(const Asset& asset, const FlatRig& rig,
                                  std::span<const std::uint32_t> vertices) {
    std::vector<float> own(asset.nodes.size()), carried(asset.nodes.size());
    for (const std::uint32_t v : vertices)
        for_each_mover(asset, rig, v, [&](int node, float weight) {
            own[node] += weight / static_cast<float>(vertices.size());
        });
    const std::vector<int> parents = parents_of(asset);
    for (int node = 0; node < std::ssize(own); ++node)
        for (int above = node; own[node] > 0 && above != none; above = parents[above])
            carried[above] += own[node];
    return carried;
}

std::vector<std::uint32_t> skull_of(const FlatRig& rig, const Anatomy& anatomy) {
    std::vector<std::uint32_t> skull;
    for (const std::uint32_t v : vertices_of(anatomy, Tissue::skin)) {
        const Vec3 at = anatomy.frame.to_face(rig.positions[v]);
        if (std::abs(at.x) < skull_box.x && std::abs(at.y) < skull_box.y && std::abs(at.z) < skull_box.z)
            skull.push_back(v);
    }
    return skull;
}

} // namespace

std::vector<float> weights_under(const Asset& asset, const FlatRig& rig, int node) {
    std::vector<bool> is_under(asset.nodes.size());
    for (std::vector<int> waiting{node}; !waiting.empty();) {
        const Node& next = asset.nodes[waiting.back()];
        is_under[waiting.back()] = true;
        waiting.pop_back();
        waiting.insert(waiting.end(), next.children.begin(), next.children.end());
    }
    std::vector<float> weights(rig.positions.size());
    for (std::uint32_t v = 0; v < weights.size(); ++v)
        for_each_mover(asset, rig, v,
                       [&](int mover, float weight) { weights[v] += is_under[mover] ? weight : 0; });
    return weights;
}

int own_joint(const Asset& asset, const FlatRig& rig, const Anatomy& anatomy,
              std::span<const std::uint32_t> vertices, std::span<const std::uint32_t> others) {
    const std::vector<std::uint32_t> skull = skull_of(rig, anatomy);
    const std::vector<float> of_part = shares_carried(asset, rig, vertices),
                             of_skull = shares_carried(asset, rig, skull);
    const std::vector<float> of_others = shares_carried(asset, rig, others);
    const auto is_own = [&](int node) {
        return node != none && of_part[node] > most_of_part &&
               std::max(of_skull[node], of_others[node]) < little_of_rest;
    };
    const std::vector<int> parents = parents_of(asset);
    for (int node = 0; node < std::ssize(parents); ++node)
        if (is_own(node) && !is_own(parents[node])) return node;
    return none;
}

std::vector<float> weights_above(const Asset& asset, const FlatRig& rig, int node) {
    const std::vector<int> parents = parents_of(asset);
    std::vector<bool> is_above(asset.nodes.size());
    for (int above = parents[node]; above != none; above = parents[above]) is_above[above] = true;
    std::vector<float> weights(rig.positions.size());
    for (std::uint32_t v = 0; v < weights.size(); ++v)
        for_each_mover(asset, rig, v,
                       [&](int mover, float weight) { weights[v] += is_above[mover] ? weight : 0; });
    return weights;
}

int head_joint(const Asset& asset, const FlatRig& rig, const Anatomy& anatomy) {
    return lowest_joint_carrying(asset, rig, skull_of(rig, anatomy));
}

int lowest_joint_carrying(const Asset& asset, const FlatRig& rig, std::span<const std::uint32_t> vertices) {
    const std::vector<float> carried = shares_carried(asset, rig, vertices);
    const auto carries_them = [&](int node) {
        return carried[node] > 1 - little_of_rest && is_skin_joint(asset, node);
    };
    for (int node = 0; node < std::ssize(carried); ++node)
        if (carries_them(node) && std::ranges::none_of(asset.nodes[node].children, carries_them)) return node;
    return none;
}

bool is_skin_joint(const Asset& asset, int node) {
    return std::ranges::any_of(asset.skins, [&](const Skin& skin) {
        return std::ranges::find(skin.joints, node) != skin.joints.end();
    });
}

bool is_jaw_on_joint(const Anatomy& anatomy, const FaceShapes& shapes) {
    return anatomy.jaw_joint != none && anatomy.chin &&
           length(delta_at(shapes["jawOpen"].deltas, *anatomy.chin)) <
               corrective_chin_travel * anatomy.frame.eye_distance;
}

Shape mouth_opening(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes,
                    const Anatomy& anatomy) {
    if (!is_jaw_on_joint(anatomy, shapes)) {
        for (const char* name : {"jawOpen", "viseme_aa"})
            if (shapes[name].peak > corrective_chin_travel * anatomy.frame.eye_distance)
                return shapes[name].deltas;
        return add_shapes(shapes["mouthLowerDownLeft"].deltas, shapes["mouthLowerDownRight"].deltas);
    }
    const Vec3 hinge = to_float(column(world_matrices(asset, neutral_pose(asset))[anatomy.jaw_joint], 3));
    const Mat4 turn =
        rotation_matrix(axis_angle(to_double(anatomy.frame.left), open_jaw_deg / degrees_per_radian));
    const std::vector<float> weights = weights_under(asset, rig, anatomy.jaw_joint);
    Shape swing;
    for (std::uint32_t v = 0; v < weights.size(); ++v) {
        if (weights[v] == 0) continue;
        const Vec3 arm = rig.positions[v] - hinge;
        swing.vertices.push_back(v);
        swing.positions.push_back((transform_vector(turn, arm) - arm) * weights[v]);
    }
    return swing;
}

} // namespace morphkit
