// Angle weights: Thürmer and Wüthrich 1998, "Computing vertex normals from polygonal facets".
#include "base/geometry/normals.hpp"

#include <algorithm>
#include <utility>

#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

/// About 0.03°, far below one step of 8-bit shading. Dropping such deltas keeps shapes sparse.
constexpr double least_normal_delta = 5e-4;

/// What the shortest rotation that takes unit vector `from` to `to` adds to `v`.
Vec3d change_by_turning(Vec3d v, Vec3d from, Vec3d to) {
    const double cosine = dot(from, to);
    if (cosine < -0.9999) return v * -2.0;
    const Vec3d axis = cross(from, to);
    const Vec3d sideways = cross(axis, v);
    return sideways + cross(axis, sideways) / (1 + cosine);
}

} // namespace

std::vector<Vec3> smooth_normals(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles,
                                 const Welding& welding) {
    std::vector<Vec3d> sums(welding.point_count);
    for (std::size_t first = 0; first + 2 < triangles.size(); first += 3)
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint32_t v = triangles[first + k];
            const Vec3d a = to_double(positions[triangles[first + (k + 1) % 3]] - positions[v]);
            const Vec3d b = to_double(positions[triangles[first + (k + 2) % 3]] - positions[v]);
            const Vec3d area = cross(a, b);
            sums[welding.point_of[v]] += normalized(area) * std::atan2(length(area), dot(a, b));
        }
    std::vector<Vec3> normals;
    normals.reserve(positions.size());
    for (const std::uint32_t point : welding.point_of)
        normals.push_back(length(sums[point]) > 0 ? to_float(normalized(sums[point])) : Vec3{0, 1, 0});
    return normals;
}

NormalDeltas::NormalDeltas(std::vector<Vec3> positions, std::vector<Vec3> normals,
                           std::vector<std::uint32_t> triangles, Welding welding)
    : positions_(std::move(positions)), normals_(std::move(normals)), triangles_(std::move(triangles)),
      welding_(std::move(welding)), corners_of_vertex_(triangles_, positions_.size()) {
    part_at_creases(welding_, normals_);
    rest_areas_.resize(welding_.point_count);
    for (std::size_t first = 0; first + 2 < triangles_.size(); first += 3) {
        const std::uint32_t* v = &triangles_[first];
        const Vec3d area = cross(to_double(positions_[v[1]] - positions_[v[0]]),
                                 to_double(positions_[v[2]] - positions_[v[0]]));
        for (std::size_t k = 0; k < 3; ++k) rest_areas_[welding_.point_of[v[k]]] += area;
    }
}

Shape NormalDeltas::operator()(const Shape& shape) const {
    if (shape.positions.empty()) return {};
    std::vector<Vec3> deltas(positions_.size());
    for (std::size_t i = 0; i < shape.vertices.size(); ++i) deltas[shape.vertices[i]] = shape.positions[i];

    std::vector<Vec3> area_changes(welding_.point_count);
    std::vector<std::uint8_t> is_done(triangles_.size() / 3);
    for (const std::uint32_t moved : shape.vertices)
        for (const std::uint32_t corner : corners_of_vertex_[moved]) {
            if (std::exchange(is_done[corner / 3], 1) != 0) continue;
            // Edges and their changes are kept apart, so that a rigid shift gives exactly zero.
            const std::uint32_t* v = &triangles_[corner - corner % 3];
            const Vec3 da = deltas[v[1]] - deltas[v[0]], db = deltas[v[2]] - deltas[v[0]];
            const Vec3 a = positions_[v[1]] - positions_[v[0]], b = positions_[v[2]] - positions_[v[0]];
            const Vec3 change = cross(a, db) + cross(da, b + db);
            for (std::size_t k = 0; k < 3; ++k) area_changes[welding_.point_of[v[k]]] += change;
        }

    Shape result;
    const std::size_t expected = std::min(shape.vertices.size() * 5 / 4, positions_.size());
    result.vertices.reserve(expected);
    result.positions.reserve(expected);
    result.normals.reserve(expected);
    for (std::uint32_t v = 0; v < positions_.size(); ++v) {
        const std::uint32_t point = welding_.point_of[v];
        const Vec3d area = rest_areas_[point], change = to_double(area_changes[point]);
        Vec3d turn;
        // Most moving vertices only carry an exporter's noise, which cannot turn a normal that far.
        constexpr double least_share = least_normal_delta / 2;
        if (const Vec3d normal = to_double(normals_[v]);
            dot(change, change) * dot(normal, normal) > least_share * least_share * dot(area, area))
            turn = change_by_turning(normal, normalized(area), normalized(area + change));
        if (!(dot(turn, turn) >= least_normal_delta * least_normal_delta)) turn = {};
        if (turn == Vec3d{} && deltas[v] == Vec3{}) continue;
        result.vertices.push_back(v);
        result.positions.push_back(deltas[v]);
        result.normals.push_back(to_float(turn));
    }
    return result;
}

} // namespace morphkit
