#include "io/point_order.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/geometry/weld.hpp"

namespace morphkit {
namespace {

/// For each corner, the point at the next corner of its polygon.
std::vector<std::uint32_t> next_points(const SourceMesh& mesh) {
    std::vector<std::uint32_t> next = mesh.corners;
    for (std::size_t p = 0, first = 0; p < mesh.polygon_ends.size(); first = mesh.polygon_ends[p++])
        if (first < mesh.polygon_ends[p])
            std::rotate(&next[first], &next[first] + 1, next.data() + mesh.polygon_ends[p]);
    return next;
}

/// The points of `other` in the order of `model`, if both list the same polygons under other numbers. Else
/// empty.
std::vector<Vec3> matched_by_corners(const SourceMesh& model, const SourceMesh& other) {
    if (model.polygon_ends != other.polygon_ends) return {};
    constexpr std::uint32_t unmatched = ~0U;
    std::vector<std::uint32_t> to(model.points.size(), unmatched), from = to;
    std::vector<Vec3> points = model.points; // One that no polygon uses cannot be matched, and stays still.
    for (std::size_t c = 0; c < model.corners.size(); ++c) {
        const std::uint32_t a = model.corners[c], b = other.corners[c];
        if (to[a] != b && (to[a] != unmatched || from[b] != unmatched)) return {};
        to[a] = b;
        from[b] = a;
        points[a] = other.points[b];
    }
    return points;
}

/// Whether the points that each edge of `other` joins are neighbours in `model` too: on one polygon, or on
/// two that touch. That holds if the faces were only sorted, or cut into triangles.
bool keeps_neighbours(const SourceMesh& model, const SourceMesh& other) {
    const Buckets corners_of(model.corners, model.points.size());
    const auto ring_of = [&](std::uint32_t point) {
        std::vector<std::uint32_t> ring;
        for (const std::uint32_t corner : corners_of[point]) {
            const auto end = std::ranges::upper_bound(model.polygon_ends, corner);
            ring.insert(ring.end(), &model.corners[end == model.polygon_ends.begin() ? 0 : end[-1]],
                        model.corners.data() + *end);
        }
        return ring;
    };
    const std::vector<std::uint32_t> next = next_points(other);
    for (std::size_t c = 0; c < next.size(); ++c) {
        const std::vector<std::uint32_t> a = ring_of(other.corners[c]), b = ring_of(next[c]);
        if (std::ranges::find_first_of(a, b) == a.end()) return false;
    }
    return true;
}

/// The sum over the model's edges of how far each has changed, as a share of their length.
double edge_change(const SourceMesh& model, std::span<const Vec3> points) {
    const std::vector<std::uint32_t> next = next_points(model);
    double change = 0, total = 0;
    for (std::size_t c = 0; c < next.size(); ++c) {
        const float before = length(model.points[model.corners[c]] - model.points[next[c]]);
        change += std::abs(length(points[model.corners[c]] - points[next[c]]) - before);
        total += before;
    }
    return total > 0 ? change / total : 0;
}

double total_motion(std::span<const Vec3> from, std::span<const Vec3> to) {
    double sum = 0;
    for (std::size_t p = 0; p < from.size(); ++p) sum += length(to[p] - from[p]);
    return sum;
}

} // namespace

PointOrder::PointOrder(fs::path path, const Limits& limits) : path_(std::move(path)), limits_(limits) {
    mesh_.points = read_points(path_, limits_, &mesh_);
}

std::vector<Vec3> PointOrder::read(const fs::path& path) const {
    SourceMesh other;
    other.points = read_points(path, limits_, &other);
    const std::string name = path.filename().string(), own_name = path_.filename().string();
    if (other.points.size() != mesh_.points.size())
        fail("{} has {} vertices, but {} has {}", name, other.points.size(), own_name, mesh_.points.size());
    if (mesh_.corners.empty() || other.corners == mesh_.corners) return std::move(other.points);
    // No expression doubles the edges of a whole mesh, and another order does far more.
    const bool is_in_order =
        other.corners.empty() ? edge_change(mesh_, other.points) < 1 : keeps_neighbours(mesh_, other);
    std::vector<Vec3> matched = matched_by_corners(mesh_, other);
    // Both can hold where a mesh has two like parts, such as eyeballs.
    if (!matched.empty() &&
        (!is_in_order || total_motion(mesh_.points, matched) < total_motion(mesh_.points, other.points)))
        return matched;
    if (!is_in_order)
        fail("{} has its vertices in another order than {}, and its faces cannot match them; export it again "
             "with the vertex order kept",
             name, own_name);
    return std::move(other.points);
}

} // namespace morphkit
