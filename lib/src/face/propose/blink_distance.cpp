#include "face/propose/blink_distance.hpp"

#include <array>

#include "base/geometry/transform.hpp"
#include "model/rig/standard_names.hpp"

namespace morphkit {

std::optional<double> blink_distance(const Asset& asset, const FaceHints& hints) {
    if (const auto& left = hints.anatomy.left_eye, &right = hints.anatomy.right_eye;
        left && right && *left != *right)
        return length(*left - *right);
    std::array<Vec3d, 2> sums{};
    std::array<double, 2> totals{};
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    for (const int node : drawn_nodes(asset)) {
        const Mesh& mesh = asset.meshes[asset.nodes[node].mesh];
        const std::vector<NameMatch> matches = match_targets(mesh, hints.aliases);
        for (std::size_t t = 0; t < matches.size(); ++t) {
            if (matches[t].shape == nullptr || !matches[t].shape->name.starts_with("eyeBlink")) continue;
            const std::size_t eye = eye_of(*matches[t].shape);
            for (const VertexSet& set : mesh.vertex_sets) {
                const VertexMatrices world_from_mesh(asset, world, node, set);
                const Shape& shape = set.shapes[t];
                for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
                    const Mat4 matrix = world_from_mesh[shape.vertices[i]];
                    const Vec3d delta = transform_vector(matrix, to_double(shape.positions[i]));
                    sums[eye] += transform_point(matrix, to_double(set.positions[shape.vertices[i]])) *
                                 dot(delta, delta);
                    totals[eye] += dot(delta, delta);
                }
            }
        }
    }
    if (totals[0] == 0 || totals[1] == 0) return std::nullopt;
    const double distance = length(sums[0] / totals[0] - sums[1] / totals[1]);
    return distance > 0 ? std::optional(distance) : std::nullopt;
}

} // namespace morphkit
