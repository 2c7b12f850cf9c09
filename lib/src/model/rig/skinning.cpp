#include "model/rig/skinning.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "model/rig/point_layout.hpp"

namespace morphkit {
namespace {

/// The share of its volume that is left to a vertex between two joints that are twisted by 174°.
constexpr double least_volume_share = 0.0025;

void add_to(Quat& sum, const Quat& q, double weight) {
    sum = {sum.x + weight * q.x, sum.y + weight * q.y, sum.z + weight * q.z, sum.w + weight * q.w};
}

} // namespace

Mat4 rotation_part(Mat4 matrix) {
    // Higham's iteration: the mean of a matrix and its inverse transpose is nearer to a rotation.
    constexpr int rounds = 6;
    for (int round = 0; round < rounds && determinant(matrix) != 0; ++round) {
        const double size = std::cbrt(std::abs(determinant(matrix)));
        const Mat4 other = normal_matrix(matrix);
        const auto mean = [&](std::size_t i) {
            return (column(matrix, i) / size + column(other, i) * size) / 2.0;
        };
        matrix = from_columns(mean(0), mean(1), mean(2));
    }
    return matrix;
}

DualQuaternionMatrices::DualQuaternionMatrices(const Asset& asset, std::span<const Mat4> world_from_node,
                                               int node, const VertexSet& set)
    : set_(&set), linear_(asset, world_from_node, node, set) {
    if (!linear_.is_skinned()) return;
    const Skin& skin = asset.skins[asset.nodes[node].skin];
    for (std::size_t j = 0; j < skin.joints.size(); ++j) {
        const Mat4 matrix = world_from_node[skin.joints[j]] * skin.inverse_binds[j];
        const Quat real = normalized(decompose(rotation_part(matrix)).rotation);
        const Vec3d shift = column(matrix, 3);
        palette_.push_back({real, Quat{shift.x / 2, shift.y / 2, shift.z / 2, 0} * real,
                            rotation_matrix(conjugate(real)) * translation_matrix(-shift) * matrix});
    }
}

Mat4 DualQuaternionMatrices::operator[](std::size_t vertex) const {
    if (palette_.empty()) return linear_[vertex];
    const std::span weights = std::span(set_->weights).subspan(vertex * set_->influences, set_->influences);
    const std::uint16_t* joints = &set_->joints[vertex * set_->influences];
    const auto heaviest = std::ranges::max_element(weights);
    if (!(*heaviest > 0)) return linear_[vertex];
    const Quat& leader = palette_[joints[heaviest - weights.begin()]].real;
    Joint blend{{0, 0, 0, 0}, {0, 0, 0, 0}, {{}}};
    double total = 0;
    for (std::size_t k = 0; k < weights.size(); ++k) {
        if (weights[k] == 0) continue;
        const Joint& joint = palette_[joints[k]];
        // A rotation has two quaternions, and only those on one side blend the short way round.
        const double weight = std::copysign(weights[k], dot(joint.real, leader));
        add_to(blend.real, joint.real, weight);
        add_to(blend.dual, joint.dual, weight);
        for (std::size_t i = 0; i < 16; ++i) blend.stretch.values[i] += weights[k] * joint.stretch.values[i];
        total += weights[k];
    }
    for (double& value : blend.stretch.values) value /= total;
    const Quat shift = blend.dual * conjugate(blend.real);
    return translation_matrix(Vec3d{shift.x, shift.y, shift.z} * (2 / dot(blend.real, blend.real))) *
           rotation_matrix(normalized(blend.real)) * blend.stretch;
}

std::vector<Vec3> posed_positions(const Asset& asset, const FlatRig& rig, const Pose& pose,
                                  Skinning skinning) {
    if (skinning == Skinning::linear) return posed_positions(asset, rig, pose);
    const std::vector<Mat4> world = world_matrices(asset, pose);
    std::vector<Vec3> positions;
    positions.reserve(rig.positions.size());
    for (const FlatPart& part : rig.parts) {
        const VertexSet& set = asset.meshes[part.mesh].vertex_sets[part.vertex_set];
        const DualQuaternionMatrices world_from_mesh(asset, world, part.node, set);
        const std::vector<Vec3> morphed = morphed_positions(set, pose.weights[part.node]);
        for (std::size_t v = 0; v < morphed.size(); ++v)
            positions.push_back(transform_point(world_from_mesh[v], morphed[v]));
    }
    return positions;
}

std::vector<Vec3> dual_quaternion_deltas(const Asset& asset, std::span<const Mat4> world_from_node, int node,
                                         const VertexSet& set) {
    const VertexMatrices linear(asset, world_from_node, node, set);
    const DualQuaternionMatrices dual(asset, world_from_node, node, set);
    std::vector<Vec3> deltas(set.positions.size());
    for (std::size_t v = 0; v < deltas.size() && linear.is_skinned(); ++v) {
        const Mat4 flat = linear[v], full = dual[v];
        const Vec3d at = to_double(set.positions[v]);
        if (std::abs(determinant(flat)) > least_volume_share * std::abs(determinant(full)))
            deltas[v] = to_float(
                transform_vector(inverse(flat), transform_point(full, at) - transform_point(flat, at)));
    }
    return deltas;
}

Quat bind_rotation(const Asset& asset, int joint) {
    for (const Skin& skin : asset.skins) {
        const auto own = std::ranges::find(skin.joints, joint);
        if (own == skin.joints.end()) continue;
        for (std::size_t parent = 0; parent < skin.joints.size(); ++parent) {
            if (std::ranges::count(asset.nodes[skin.joints[parent]].children, joint) == 0) continue;
            const Mat4 local =
                skin.inverse_binds[parent] * inverse(skin.inverse_binds[own - skin.joints.begin()]);
            if (determinant(local) > 0) return normalized(decompose(local).rotation);
        }
    }
    const Node& node = asset.nodes[joint];
    return node.matrix ? decompose(*node.matrix).rotation : node.transform.rotation;
}

std::optional<Turned> furthest_turn(const Asset& asset, int joint, int clip) {
    const Quat bound = bind_rotation(asset, joint);
    std::optional<Turned> furthest;
    for (int c = 0; c < std::ssize(asset.clips); ++c)
        for (const Channel& channel : asset.clips[c].channels) {
            if ((clip != none && c != clip) || channel.node != joint ||
                channel.property != Property::rotation)
                continue;
            for (std::size_t key = 0; key < channel.times.size(); ++key) {
                const float* q =
                    &channel.values[4 * (channel.interpolation == Interpolation::cubic ? 3 * key + 1 : key)];
                const double cosine = std::abs(dot(bound, normalized(Quat{q[0], q[1], q[2], q[3]})));
                const double degrees = 2 * std::acos(std::min(cosine, 1.0)) * degrees_per_radian;
                if (!furthest || degrees > furthest->degrees)
                    furthest = Turned{c, channel.times[key], degrees};
            }
        }
    return furthest;
}

} // namespace morphkit
