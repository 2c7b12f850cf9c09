#include "ops/compress/motion_attributes.hpp"

#include <Eigen/QR>
#include <Eigen/SparseCore>

#include "base/geometry/transform.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

constexpr Eigen::Index component_count = motion_attribute_count - 5;

/// By subspace iteration, which needs only products with the sparse deltas.
Eigen::MatrixXf principal_components(const FlatRig& rig) {
    std::vector<Eigen::Triplet<float>> entries;
    for (int s = 0; s < std::ssize(rig.shapes); ++s) {
        const Shape& deltas = rig.shapes[s].deltas;
        for (std::size_t i = 0; i < deltas.vertices.size(); ++i)
            for (int k = 0; k < 3; ++k)
                entries.emplace_back(deltas.vertices[i], 3 * s + k, deltas.positions[i][k]);
    }
    Eigen::SparseMatrix<float> deltas(std::ssize(rig.positions), 3 * std::ssize(rig.shapes));
    deltas.setFromTriplets(entries.begin(), entries.end());
    const Eigen::Index count = std::min(component_count, deltas.cols());
    Eigen::MatrixXf basis =
        Eigen::MatrixXf::NullaryExpr(deltas.cols(), count, [](Eigen::Index row, Eigen::Index column) {
            return std::cos(float(row + 1) * float(column + 1));
        });
    constexpr int iterations = 8;
    for (int i = 0; i < iterations && count > 0; ++i) {
        const Eigen::MatrixXf product = deltas.transpose() * (deltas * basis);
        basis = product.householderQr().householderQ() * Eigen::MatrixXf::Identity(deltas.cols(), count);
    }
    return deltas * basis;
}

/// UVs, in the lengths that they span on the surface. A texture that slides shows less than a surface that
/// strays.
void add_uvs(const Asset& asset, const FlatRig& rig, const FlatPart& part, std::vector<float>& attributes) {
    constexpr double uv_share = 0.02;
    const Mesh& mesh = asset.meshes[part.mesh];
    const Attribute* uvs = find_attribute(mesh.vertex_sets[part.vertex_set].attributes, "TEXCOORD_0");
    if (uvs == nullptr) return;
    const auto uv = [&](std::size_t v) {
        return Vec3{uvs->values[uvs->width * v], uvs->values[uvs->width * v + 1], 0};
    };
    const std::vector<std::uint32_t> corners = triangles_of(mesh, part.vertex_set);
    double in_space = 0, in_image = 0;
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        in_space += length(rig.positions[part.first_vertex + corners[i]] -
                           rig.positions[part.first_vertex + corners[i + 1]]);
        in_image += length(uv(corners[i]) - uv(corners[i + 1]));
    }
    for (std::size_t v = 0; in_image > 0 && v < part.vertex_count; ++v)
        for (std::size_t k = 0; k < 2; ++k)
            attributes[motion_attribute_count * (part.first_vertex + v) + component_count + k] =
                static_cast<float>(uv_share * in_space / in_image * uv(v)[k]);
}

} // namespace

std::vector<float> motion_attributes(const Asset& asset, const FlatRig& rig) {
    std::vector<float> attributes(motion_attribute_count * rig.positions.size());
    const Eigen::MatrixXf components = principal_components(rig);
    for (Eigen::Index v = 0; v < components.rows(); ++v)
        for (Eigen::Index k = 0; k < components.cols(); ++k)
            attributes[motion_attribute_count * v + k] = components(v, k);

    // The weighted mean of a vertex's joints changes where its weights do. Bodies are seen from further away
    // than faces, so this counts for little.
    constexpr double joint_share = 0.02;
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    for (const FlatPart& part : rig.parts) {
        const VertexSet& set = asset.meshes[part.mesh].vertex_sets[part.vertex_set];
        add_uvs(asset, rig, part, attributes);
        const int skin = asset.nodes[part.node].skin;
        for (std::size_t slot = 0; skin != none && slot < set.weights.size(); ++slot) {
            if (set.weights[slot] == 0) continue;
            const Vec3d joint = column(world[asset.skins[skin].joints[set.joints[slot]]], 3);
            float* last_three =
                &attributes[motion_attribute_count * (part.first_vertex + slot / set.influences + 1) - 3];
            for (std::size_t k = 0; k < 3; ++k)
                last_three[k] += static_cast<float>(joint_share * set.weights[slot] * joint[k]);
        }
    }
    return attributes;
}

} // namespace morphkit
