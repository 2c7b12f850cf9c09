#include "face/deform/jaw.hpp"

#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/face_shapes.hpp"

namespace morphkit {
namespace {

constexpr int reweightings = 4;

} // namespace

Mat4 track_rigidly(const FlatRig& rig, const Shape& shape, std::span<const std::uint32_t> vertices) {
    std::vector<Vec3> from, to;
    for (const std::uint32_t v : vertices) {
        from.push_back(rig.positions[v]);
        to.push_back(rig.positions[v] + delta_at(shape, v));
    }
    std::vector<float> weights(from.size(), 1), misses(from.size());
    Mat4 motion = fit_rigid(from, to, weights);
    for (int round = 0; round < reweightings; ++round) {
        for (std::size_t i = 0; i < from.size(); ++i)
            misses[i] = length(transform_point(motion, from[i]) - to[i]);
        const float usual = median(misses);
        if (usual == 0) break;
        for (std::size_t i = 0; i < from.size(); ++i)
            weights[i] = 1 / (1 + misses[i] * misses[i] / (usual * usual));
        motion = fit_rigid(from, to, weights);
    }
    return motion;
}

Mat4 track_jaw(const FlatRig& rig, const Anatomy& anatomy, const Shape& shape) {
    if (!anatomy.chin) return {};
    const std::vector<std::uint32_t> patch = chin_patch(anatomy, rig.positions);
    // Too few points would leave the rotation free.
    constexpr std::size_t fewest = 6;
    return patch.size() < fewest ? translation_matrix(to_double(delta_at(shape, *anatomy.chin)))
                                 : track_rigidly(rig, shape, patch);
}

Shape with_rigid_part(const FlatRig& rig, const Shape& shape, std::span<const std::uint32_t> vertices,
                      const Mat4& motion) {
    Shape part{{vertices.begin(), vertices.end()}};
    for (const std::uint32_t v : vertices)
        part.positions.push_back(transform_point(motion, rig.positions[v]) - rig.positions[v]);
    return overlaid(shape, part);
}

} // namespace morphkit
