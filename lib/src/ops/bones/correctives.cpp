#include "ops/bones/correctives.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit::bones {
namespace {

/// Room for the rounding of positions, joints and weights to floats.
constexpr double rounding_m = 2e-6, rounding_share = 0.002;
/// About 2°.
constexpr double least_normal_miss = 0.035;

/// None of a miss within the tolerance is mended, and all of one twice as large. A sharp cut would leave
/// steps in the surface.
double share_mended(double miss, double tolerance) {
    return miss <= tolerance ? 0 : miss >= 2 * tolerance ? 1 : 2 - 2 * tolerance / miss;
}

} // namespace

Shape corrective(const Asset& asset, const Pose& pose, const InputRig& input, std::span<const int> shapes,
                 const FlatPart& part, double tolerance_m, bool keeps_shading) {
    const double tolerance = std::max(tolerance_m * (1 - rounding_share) - rounding_m, rounding_m / 2);
    const VertexSet &old_set = input.set_of(part),
                    &set = asset.meshes[part.mesh].vertex_sets[part.vertex_set];
    const VertexMatrices before(input.asset, world_matrices(input.asset, neutral_pose(input.asset)),
                                part.node, old_set),
        after(asset, world_matrices(asset, pose), part.node, set);
    Shape whole;
    for (std::size_t t = 0; t < part.shapes.size(); ++t)
        if (std::ranges::count(shapes, part.shapes[t]) > 0) whole = add_shapes(whole, old_set.shapes[t]);
    std::vector<Vec3> deltas = dense_deltas(whole, whole.positions, set.positions.size()), normals;
    if (keeps_shading && !whole.normals.empty() && !set.normals.empty())
        normals = dense_deltas(whole, whole.normals, set.positions.size());
    const std::vector<Vec3> morphed = morphed_positions(set, pose.weights[part.node]);
    for (std::size_t v = 0; v < deltas.size(); ++v) {
        const Mat4 was = before[v], now = after[v];
        const Vec3d miss = transform_point(was, to_double(set.positions[v]) + to_double(deltas[v])) -
                           transform_point(now, to_double(morphed[v]));
        const double share = share_mended(length(miss), tolerance);
        // Engines add shapes before they skin, so the joints will turn what is added.
        deltas[v] = share == 0 ? Vec3{} : to_float(transform_vector(inverse(now), miss * share));
        if (normals.empty()) continue;
        normals[v] =
            normalized(transform_vector(inverse(now) * was, set.normals[v] + normals[v])) - set.normals[v];
        if (share == 0 && length(normals[v]) < least_normal_miss) normals[v] = {};
    }
    // Shading alone is not worth a target, for which most engines store every vertex.
    if (std::ranges::count(deltas, Vec3{}) == std::ssize(deltas)) return {};
    return sparse_shape(deltas, normals);
}

} // namespace morphkit::bones
