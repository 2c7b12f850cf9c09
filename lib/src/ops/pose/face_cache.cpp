#include "ops/pose/face_cache.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

std::vector<Vec3> points_at(const Capture& capture, double seconds) {
    const std::size_t next = std::ranges::upper_bound(capture.times, seconds) - capture.times.begin();
    std::vector<Vec3> points = capture.frame(next == 0 ? 0 : next - 1);
    if (next == 0 || next == capture.times.size()) return points;
    const auto share = static_cast<float>((seconds - capture.times[next - 1]) /
                                          (capture.times[next] - capture.times[next - 1]));
    const std::vector<Vec3> later = share > 0 ? capture.frame(next) : points;
    for (std::size_t p = 0; p < points.size(); ++p) points[p] += (later[p] - points[p]) * share;
    return points;
}

} // namespace

std::vector<Vec3> posed_with_face(const Asset& asset, const FlatRig& rig, const PointLayout& layout,
                                  const Pose& pose, const Capture& face, double seconds, Skinning skinning) {
    const std::vector<Vec3> points = points_at(face, seconds);
    std::vector<Vec3> deltas(layout.vertex_of_point.size()),
        positions = posed_positions(asset, rig, pose, skinning);
    for (std::size_t p = 0; p < points.size(); ++p)
        deltas[layout.point_of_vertex[face.vertices[p]]] = points[p] - rig.positions[face.vertices[p]];
    const std::vector<Mat4> rest = world_matrices(asset, neutral_pose(asset)),
                            world = world_matrices(asset, pose);
    for (const FlatPart& part : rig.parts) {
        const VertexSet& set = asset.meshes[part.mesh].vertex_sets[part.vertex_set];
        const VertexMatrices before(asset, rest, part.node, set), after(asset, world, part.node, set);
        for (std::uint32_t v = 0; v < part.vertex_count; ++v)
            if (const Vec3 delta = deltas[layout.point_of_vertex[part.first_vertex + v]]; delta != Vec3{})
                positions[part.first_vertex + v] +=
                    transform_vector(rotation_part(after[v] * inverse(before[v])), delta);
    }
    return positions;
}

} // namespace morphkit
