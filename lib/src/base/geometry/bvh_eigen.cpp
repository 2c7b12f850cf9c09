// For builds without Embree. Eigen's own queries allocate, so the walk is here.
#include <array>
#include <vector>

#include <unsupported/Eigen/BVH>

#include "base/geometry/bvh.hpp"
#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

using KdBvh = Eigen::KdBVH<float, 3, std::uint32_t>;

Eigen::Vector3f as_eigen(Vec3 v) {
    return {v.x, v.y, v.z};
}

/// Visits the triangles of all boxes no farther than `bound`, nearer boxes first. A visit may lower it.
template <typename Distance, typename Visit>
void walk(const KdBvh& tree, const float& bound, const Distance& distance_to, const Visit& visit) {
    // Each level of a balanced tree leaves one box waiting.
    std::array<std::pair<float, KdBvh::Index>, 64> waiting{{{0.F, tree.getRootIndex()}}};
    for (std::size_t count = 1; count > 0;) {
        const auto [distance, node] = waiting[--count];
        if (distance > bound) continue;
        KdBvh::VolumeIterator box = nullptr, last_box = nullptr;
        KdBvh::ObjectIterator triangle = nullptr, last_triangle = nullptr;
        tree.getChildren(node, box, last_box, triangle, last_triangle);
        for (; triangle != last_triangle; ++triangle) visit(*triangle);
        const std::size_t first = count;
        for (; box != last_box; ++box)
            if (const float next = distance_to(tree.getVolume(*box)); next <= bound)
                waiting[count++] = {next, *box};
        if (count == first + 2 && waiting[first].first < waiting[first + 1].first)
            std::swap(waiting[first], waiting[first + 1]);
    }
}

} // namespace

struct Bvh::Nodes {
    std::span<const Vec3> corners;
    KdBvh tree;
};

Bvh::Bvh(std::span<const Vec3> corners) : nodes_(std::make_unique<Nodes>()) {
    std::vector<std::uint32_t> triangles;
    std::vector<Eigen::AlignedBox3f> boxes;
    for (std::size_t i = 0; i + 2 < corners.size(); i += 3) {
        if (!as_eigen(corners[i] + corners[i + 1] + corners[i + 2]).allFinite()) continue;
        triangles.push_back(i / 3);
        boxes.emplace_back(as_eigen(corners[i]))
            .extend(as_eigen(corners[i + 1]))
            .extend(as_eigen(corners[i + 2]));
    }
    nodes_->corners = corners;
    nodes_->tree.init(triangles.begin(), triangles.end(), boxes.begin(), boxes.end());
}

Bvh::~Bvh() = default;

std::optional<Bvh::RayHit> Bvh::cast(Vec3 origin, Vec3 direction, float reach) const {
    // Rounding must not let a ray slip past a flat box.
    constexpr float slack = 1e-6F, never = std::numeric_limits<float>::infinity();
    const Vec3 inverse{1 / direction.x, 1 / direction.y, 1 / direction.z};
    const auto distance_to = [&](const Eigen::AlignedBox3f& box) {
        float enters = 0, leaves = never;
        for (int k = 0; k < 3; ++k) {
            float low = (box.min()[k] - origin[k]) * inverse[k],
                  high = (box.max()[k] - origin[k]) * inverse[k];
            if (inverse[k] < 0) std::swap(low, high);
            // A ray in a side of the box gives NaN, which loses both comparisons.
            enters = std::max(enters, low);
            leaves = std::min(leaves, high);
        }
        return enters * (1 - slack) <= leaves ? enters * (1 - slack) : never;
    };
    std::optional<RayHit> first;
    reach = std::min(reach, std::numeric_limits<float>::max());
    const Vec3d start = to_double(origin), along = to_double(direction);
    walk(nodes_->tree, reach, distance_to, [&](std::uint32_t triangle) {
        const Vec3* corner = &nodes_->corners[std::size_t{3} * triangle];
        const Vec3d a = to_double(corner[0]) - start, b = to_double(corner[1]) - start,
                    c = to_double(corner[2]) - start;
        // Two triangles get exactly opposite values for the edge that they share, so no ray passes between.
        const Vec3d sides{dot(along, cross(b, c)), dot(along, cross(c, a)), dot(along, cross(a, b))};
        if (std::min({sides.x, sides.y, sides.z}) < 0 && std::max({sides.x, sides.y, sides.z}) > 0) return;
        const double total = sides.x + sides.y + sides.z;
        const auto distance = static_cast<float>(dot(a, cross(b, c)) / total);
        if (!(distance >= 0 && distance <= reach)) return;
        first = {triangle, to_float(sides / total), distance};
        reach = distance;
    });
    return first;
}

void Bvh::visit_near(Vec3 point, float radius, const std::function<float(std::uint32_t)>& visit) const {
    float bound = radius * radius;
    walk(
        nodes_->tree, bound,
        [&](const Eigen::AlignedBox3f& box) { return box.squaredExteriorDistance(as_eigen(point)); },
        [&](std::uint32_t triangle) {
            radius = visit(triangle);
            bound = radius * radius;
        });
}

} // namespace morphkit
