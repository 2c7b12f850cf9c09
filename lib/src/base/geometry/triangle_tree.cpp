#include "base/geometry/triangle_tree.hpp"

#include <algorithm>
#include <vector>

#include "base/geometry/bvh.hpp"
#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

/// Embree aborts on coordinates near the end of the float range.
constexpr float largest_coordinate = 1e17F;

bool is_usable(Vec3 v) {
    return std::abs(v.x) < largest_coordinate && std::abs(v.y) < largest_coordinate &&
           std::abs(v.z) < largest_coordinate;
}

/// The weights of the corners at the triangle's closest point: inside it, or else on the nearest edge.
Vec3 closest_weights(Vec3d point, const std::array<Vec3d, 3>& corners) {
    const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    Vec3d weights;
    for (std::size_t k = 0; k < 3; ++k)
        weights[k] = dot(cross(corners[(k + 1) % 3] - point, corners[(k + 2) % 3] - point), normal);
    const double total = weights.x + weights.y + weights.z;
    if (total > 0 && std::min({weights.x, weights.y, weights.z}) >= 0) return to_float(weights / total);

    double least = std::numeric_limits<double>::max();
    for (std::size_t k = 0; k < 3; ++k) {
        const Vec3d edge = corners[(k + 1) % 3] - corners[k], arm = point - corners[k];
        const double share = dot(edge, edge) > 0 ? std::clamp(dot(arm, edge) / dot(edge, edge), 0.0, 1.0) : 0;
        const Vec3d away = arm - edge * share;
        if (dot(away, away) >= least) continue;
        least = dot(away, away);
        weights = {};
        weights[k] = 1 - share;
        weights[(k + 1) % 3] = share;
    }
    return to_float(weights);
}

} // namespace

struct TriangleTree::Scene {
    std::vector<std::uint32_t> triangles;
    std::vector<Vec3> corners;
    Bvh bvh{corners};

    SurfaceHit hit(std::size_t triangle, Vec3 weights, float distance, Vec3 toward_query) const {
        const std::size_t i = 3 * triangle;
        const Vec3 normal = to_float(normalized(
            cross(to_double(corners[i + 1] - corners[i]), to_double(corners[i + 2] - corners[i]))));
        return {{{triangles[i], triangles[i + 1], triangles[i + 2]}, weights},
                distance,
                normal,
                dot(normal, toward_query) >= 0};
    }
};

TriangleTree::TriangleTree(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles) {
    std::vector<Vec3> corners;
    corners.reserve(triangles.size() + 1);
    for (const std::uint32_t vertex : triangles) corners.push_back(positions[vertex]);
    corners.emplace_back();
    scene_.reset(new Scene{{triangles.begin(), triangles.end()}, std::move(corners)});
}

std::optional<SurfaceHit> TriangleTree::cast(Vec3 origin, Vec3 direction, float reach) const {
    if (!is_usable(origin) || !is_usable(direction) || !(reach >= 0)) return std::nullopt;
    const std::optional<Bvh::RayHit> hit = scene_->bvh.cast(origin, direction, reach);
    if (!hit) return std::nullopt;
    return scene_->hit(hit->triangle, hit->weights, hit->distance, -direction);
}

std::optional<SurfaceHit> TriangleTree::closest(Vec3 point, float reach) const {
    if (!is_usable(point) || !(reach >= 0)) return std::nullopt;
    struct Search {
        Vec3 point;
        float distance;
        std::uint32_t triangle = ~0U;
        Vec3 weights, place;
    } best{point, std::min(reach, largest_coordinate)};
    scene_->bvh.visit_near(point, best.distance, [this, &best](std::uint32_t triangle) {
        const Vec3* c = &scene_->corners[std::size_t{3} * triangle];
        const Vec3 weights =
            closest_weights(to_double(best.point), {to_double(c[0]), to_double(c[1]), to_double(c[2])});
        const Vec3 place = c[0] * weights.x + c[1] * weights.y + c[2] * weights.z;
        const float distance = length(best.point - place);
        // The lowest triangle wins a tie, and the radius leaves room for it, whatever the order of visits.
        if (std::pair(distance, triangle) < std::pair(best.distance, best.triangle))
            best = {best.point, distance, triangle, weights, place};
        return best.triangle == ~0U ? best.distance : 1.001F * best.distance;
    });
    if (best.triangle == ~0U) return std::nullopt;
    return scene_->hit(best.triangle, best.weights, best.distance, point - best.place);
}

} // namespace morphkit
