#include "validate/measures.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "geometry/statistics.hpp"
#include "geometry/transform.hpp"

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

std::optional<double> normal_miss(const Inspection& face, const SkinFaces& skin,
                                  std::span<const Vec3> rest_normals, const Shape& shape) {
    const std::vector<Vec3> posed = displaced(face.rig.positions, shape);
    std::vector<float> misses;
    for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
        const std::uint32_t v = shape.vertices[i], point = face.anatomy->welding.point_of[v];
        const Vec3 stored = face.rig.normals[v];
        // Where the authored normal is not the surface's, as at a hard edge, nothing can be expected of it.
        if (face.anatomy->tissues[v] != Tissue::skin || dot(stored, rest_normals[point]) < 0.9F) continue;
        const Vec3 turn = normal_at(skin, point, posed) - rest_normals[point];
        if (length(turn) < visible_turn) continue;
        const Vec3 stored_turn =
            shape.normals.empty() ? Vec3{} : normalized(stored + shape.normals[i]) - stored;
        misses.push_back(length(stored_turn - turn) / length(turn));
    }
    if (misses.size() < fewest_turning) return std::nullopt;
    return median(misses);
}

} // namespace

double jaw_in_mouth_close(const Inspection& face) {
    constexpr float beyond_lips = 0.7F;
    const Anatomy& anatomy = *face.anatomy;
    const FaceShape& open = face.shapes["jawOpen"];
    std::vector<float> shares;
    for (std::size_t i = 0; i < open.deltas.vertices.size(); ++i) {
        const std::uint32_t v = open.deltas.vertices[i];
        const Vec3 drop = open.deltas.positions[i];
        const bool is_far =
            length(anatomy.frame.to_face(face.rig.positions[v]) - anatomy.mouth) > beyond_lips;
        if (v == anatomy.chin ||
            (anatomy.tissues[v] == Tissue::skin && is_far && length(drop) > open.peak / 4))
            shares.push_back(length(drop) > 0
                                 ? dot(delta_at(face.shapes["mouthClose"].deltas, v), normalized(drop)) /
                                       length(drop)
                                 : 0);
    }
    return median(shares);
}

Following measure_following(std::span<const BoundVertex> bindings, const Shape& shape) {
    Following following;
    double along = 0, squares = 0, fourths = 0, most = 0;
    for (const BoundVertex& binding : bindings) {
        if (!binding.is_root) continue;
        const Vec3d skin = to_double(delta_at(shape, binding.anchor));
        along += dot(skin, to_double(delta_at(shape, binding.vertex)));
        squares += dot(skin, skin);
        fourths += std::pow(dot(skin, skin), 2);
        if (dot(skin, skin) > most) following.vertex = binding.vertex;
        most = std::max(most, dot(skin, skin));
    }
    if (squares == 0) return following;
    following.share = along / squares;
    following.skin_mm = mm_per_metre * std::sqrt(fourths / squares);
    return following;
}

std::set<std::pair<int, int>> raised_targets(const Inspection& face) {
    std::set<std::pair<int, int>> standard, raised;
    for (const FaceShape& shape : face.shapes.all)
        for (const ShapeSource& source : shape.sources) standard.emplace(source.mesh, source.target);
    const Pose pose = default_pose(*face.asset);
    for (const FlatPart& part : face.rig.parts) {
        const std::vector<float>& weights = pose.weights[part.node];
        const bool are_alike =
            weights.size() > 2 && std::ranges::count(weights, weights[0]) == std::ssize(weights);
        for (int t = 0; t < std::ssize(weights); ++t)
            if (weights[t] != 0 && (are_alike || standard.contains({part.mesh, t})))
                raised.emplace(part.mesh, t);
    }
    return raised;
}

std::vector<std::optional<double>> normal_misses(const Inspection& face) {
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
    std::vector<std::optional<double>> misses(face.shapes.all.size());
    parallel_for(misses.size(), [&](std::size_t s) {
        misses[s] = normal_miss(face, skin, rest_normals, face.shapes.all[s].deltas);
    });
    return misses;
}

bool has_normal_deltas(const Inspection& face) {
    return std::ranges::any_of(face.shapes.all,
                               [](const FaceShape& shape) { return !shape.deltas.normals.empty(); });
}

double share_of_chin_travel(const Anatomy& anatomy, const Shape& shape,
                            std::span<const SurfacePoint> points) {
    const Vec3 chin = delta_at(shape, anatomy.chin.value_or(0));
    std::vector<float> shares;
    shares.reserve(points.size());
    for (const SurfacePoint& point : points)
        shares.push_back(dot(delta_at(shape, point), normalized(chin)) / length(chin));
    return median(shares);
}

std::vector<SurfacePoint> front_of_tongue(const Inspection& face) {
    std::vector<std::uint32_t> tongue = vertices_of(*face.anatomy, Tissue::tongue);
    std::ranges::stable_sort(tongue, std::greater{}, [&](std::uint32_t v) {
        return dot(face.rig.positions[v], face.anatomy->frame.forward);
    });
    std::vector<SurfacePoint> points;
    for (const std::uint32_t v : std::span(tongue).first((tongue.size() + 1) / 2))
        points.push_back({{v, v, v}, {1, 0, 0}});
    return points;
}

} // namespace morphkit
