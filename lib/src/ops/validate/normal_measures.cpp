#include "ops/validate/normal_measures.hpp"

#include <algorithm>

#include "base/core/parallel.hpp"
#include "base/geometry/statistics.hpp"

namespace morphkit {
namespace {

/// A normal that turns less than about 12 degrees shades much as it did.
constexpr float visible_turn = 0.2F;
constexpr std::size_t fewest_turning = 8;

/// The triangles of the skin, and for each vertex those that touch it.
struct SkinFaces {
    std::vector<std::uint32_t> triangles;
    Buckets corners_of_point;
};

/// Zero where the faces cancel, as at the rim of a two-sided card, since noise would then decide it.
Vec3 normal_at(const SkinFaces& skin, std::uint32_t point, std::span<const Vec3> positions) {
    Vec3 sum;
    float area = 0;
    for (const std::uint32_t corner : skin.corners_of_point[point]) {
        const std::uint32_t* triangle = &skin.triangles[corner - corner % 3];
        const Vec3 first = positions[triangle[0]];
        const Vec3 face = cross(positions[triangle[1]] - first, positions[triangle[2]] - first);
        sum += face;
        area += length(face);
    }
    return length(sum) > area / 10 ? normalized(sum) : Vec3{};
}

NormalMisses normal_miss(const Face& face, const SkinFaces& skin, std::span<const Vec3> rest_normals,
                         const Shape& shape) {
    const std::vector<Vec3> posed = displaced(face.rig.positions, shape);
    std::vector<float> of_deltas, of_rest;
    for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
        const std::uint32_t v = shape.vertices[i], point = face.anatomy->welding.point_of[v];
        const Vec3 stored = face.rig.normals[v];
        if (face.anatomy->tissues[v] != Tissue::skin || stored == Vec3{} || rest_normals[point] == Vec3{})
            continue;
        const Vec3 turn = normal_at(skin, point, posed) - rest_normals[point];
        if (length(turn) < visible_turn) continue;
        of_rest.push_back(length(stored - rest_normals[point] - turn) / length(turn));
        // Where the authored normal is not the surface's, as at a hard edge, nothing can be expected of it.
        if (dot(stored, rest_normals[point]) < 0.9F) continue;
        const Vec3 stored_turn =
            shape.normals.empty() ? Vec3{} : normalized(stored + shape.normals[i]) - stored;
        of_deltas.push_back(length(stored_turn - turn) / length(turn));
    }
    const auto middling = [](const std::vector<float>& misses) {
        return misses.size() < fewest_turning ? std::nullopt : std::optional<double>(median(misses));
    };
    return {middling(of_deltas), middling(of_rest)};
}

} // namespace

std::vector<NormalMisses> normal_misses(const Face& face) {
    const Welding& welding = face.anatomy->welding;
    std::vector<std::uint32_t> triangles = triangles_where(face.rig.triangles, [&](std::uint32_t v) {
        return face.anatomy->tissues[v] == Tissue::skin || face.anatomy->tissues[v] == Tissue::cavity;
    });
    std::vector<std::uint32_t> points = triangles;
    for (std::uint32_t& point : points) point = welding.point_of[point];
    const SkinFaces skin{std::move(triangles), Buckets(points, welding.point_count)};
    std::vector<Vec3> rest_normals(welding.point_count);
    for (std::uint32_t point = 0; point < welding.point_count; ++point)
        rest_normals[point] = normal_at(skin, point, face.rig.positions);
    std::vector<NormalMisses> misses(face.shapes.all.size());
    parallel_for(misses.size(), [&](std::size_t s) {
        misses[s] = normal_miss(face, skin, rest_normals, face.shapes.all[s].deltas);
    });
    return misses;
}

bool has_normal_deltas(const Face& face) {
    return std::ranges::any_of(face.shapes.all,
                               [](const FaceShape& shape) { return !shape.deltas.normals.empty(); });
}

bool has_whole_normals(const Face& face, const Shape& shape) {
    // A delta between two unit normals never points along the first.
    std::size_t along = 0;
    for (std::size_t i = 0; i < shape.normals.size(); ++i)
        along += dot(shape.normals[i], face.rig.normals[shape.vertices[i]]) > 0.5F ? 1 : 0;
    return along >= fewest_turning && 2 * along > shape.normals.size();
}

} // namespace morphkit
