#include "ops/retarget/stand_upright.hpp"

#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "face/proportions.hpp"
#include "model/skeleton/rebase.hpp"

namespace morphkit {
namespace {

/// A head that is this near to the file's axes was built on them, and only tilts or turns on its neck.
constexpr float on_axis_cosine = 0.87F;
/// Against life size. A file that stands upright was made with some care, and may be a figurine or a cartoon.
constexpr double upright_size_range = 4, turned_size_range = 1.2;

Vec3 nearest_axis(Vec3 direction) {
    Vec3 axis;
    for (std::size_t k = 0; k < 3; ++k)
        if (std::abs(direction[k]) > on_axis_cosine) axis[k] = std::copysign(1.0F, direction[k]);
    return axis;
}

Mat4 turn_to_front(const FaceFrame& face) {
    Vec3 up = nearest_axis(face.up);
    if (up == Vec3{}) up = face.up;
    Vec3 forward = nearest_axis(face.forward);
    if (forward == Vec3{} || dot(forward, up) != 0) forward = normalized(cross(face.left, up));
    return inverse(from_columns(to_double(cross(up, forward)), to_double(up), to_double(forward)));
}

} // namespace

void stand_upright(Asset& head, FaceFrame& face, Retargeted& result) {
    if (!head.skins.empty() || std::ranges::any_of(head.clips, [](const Clip& clip) {
            return std::ranges::any_of(clip.channels, moves_node);
        }))
        return;
    const Mat4 turn = turn_to_front(face);
    double scale = life_size_mm / (mm_per_metre * face.eye_distance);
    if (std::max(scale, 1 / scale) < (turn == Mat4{} ? upright_size_range : turned_size_range)) scale = 1;
    if (turn == Mat4{} && scale == 1) return;

    const Mat4 change = scale_matrix({scale, scale, scale}) * turn;
    for (Mesh& mesh : head.meshes)
        for (VertexSet& set : mesh.vertex_sets)
            transform_vertices(set, std::vector(set.positions.size(), change));
    for (SourceMesh& source : head.source.meshes)
        for (Vec3& point : source.points) point = transform_point(change, point);
    for (Node& node : head.nodes)
        if (const Mat4 local = node.matrix.value_or(to_matrix(node.transform)); local != Mat4{})
            node.matrix = change * local * inverse(change);
    face = {transform_point(change, face.origin), transform_vector(turn, face.left),
            transform_vector(turn, face.up), transform_vector(turn, face.forward),
            face.eye_distance * static_cast<float>(scale)};
    for (auto& [name, length_mm] : result.measures_mm) length_mm *= scale;
    result.is_moved = true;
    if (turn != Mat4{}) result.changes.emplace_back("turned the head to stand upright and face +Z");
    if (scale != 1) result.changes.push_back(fmt::format("scaled the head by {:.3g}, to life size", scale));
}

} // namespace morphkit
