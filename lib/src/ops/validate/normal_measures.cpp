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

/// The skin's normals in one pose. Each triangle is worked out once, and only if it is needed.
class PosedNormals {
public:
    PosedNormals(const SkinFaces& skin, std::span<const Vec3> positions)
        : skin_(skin), positions_(positions), areas_(skin.triangles.size() / 3) {}

    /// Zero where the faces cancel, as at the rim of a two-sided card, since noise would then decide it.
    Vec3 at(std::uint32_t point) {
        Vec3 sum;
        float total = 0;
        for (const std::uint32_t corner : skin_.corners_of_point[point]) {
            Area& area = areas_[corner / 3];
            if (area.size == 0) {
                const std::uint32_t* triangle = &skin_.triangles[corner - corner % 3];
                const Vec3 first = positions_[triangle[0]];
                area.vector = cross(positions_[triangle[1]] - first, positions_[triangle[2]] - first);
                area.size = length(area.vector);
            }
            sum += area.vector;
            total += area.size;
        }
        return length(sum) > total / 10 ? normalized(sum) : Vec3{};
    }

private:
    struct Area {
        Vec3 vector;
        float size = 0;
    };

    const SkinFaces& skin_;
    std::span<const Vec3> positions_;
    std::vector<Area> areas_;
};

NormalMisses normal_miss(const Face& face, const SkinFaces& skin, std::span<const Vec3> rest_normals,
                         const Shape& shape) {
    const std::vector<Vec3> posed = displaced(face.rig.positions, shape);
    PosedNormals normals(skin, posed);
    std::vector<float> of_deltas, of_rest;
    for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
        const std::uint32_t v = shape.vertices[i], point = face.anatomy->welding.point_of[v];
        const Vec3 stored = face.rig.normals[v];
        if (face.anatomy->tissues[v] != Tissue::skin || stored == Vec3{} || rest_normals[point] == Vec3{})
            continue;
        const Vec3 turn = normals.at(point) - rest_normals[point];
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
    PosedNormals at_rest(skin, face.rig.positions);
    std::vector<Vec3> rest_normals(welding.point_count);
    for (std::uint32_t point = 0; point < welding.point_count; ++point)
        rest_normals[point] = at_rest.at(point);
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
