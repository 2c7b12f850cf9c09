#include "base/geometry/welded_mesh.hpp"

#include <numeric>

namespace morphkit {

WeldedMesh welded_mesh(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles,
                       const Welding& welding) {
    WeldedMesh mesh;
    const Buckets members(welding.point_of, welding.point_count);
    for (const std::uint32_t point : welding.point_of) mesh.same_as.push_back(members[point].front());
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
        const std::uint32_t a = mesh.same_as[triangles[i]], b = mesh.same_as[triangles[i + 1]],
                            c = mesh.same_as[triangles[i + 2]];
        if (a != b && b != c && c != a) mesh.triangles.insert(mesh.triangles.end(), {a, b, c});
    }
    Welding islands = find_islands(mesh.triangles, welding);
    mesh.islands.resize(islands.point_count);
    mesh.island_of = std::move(islands.point_of);
    for (std::uint32_t v = 0; v < positions.size(); ++v) {
        Island& island = mesh.islands[mesh.island_of[v]];
        island.vertices.push_back(v);
        island.point_count += mesh.same_as[v] == v ? 1 : 0;
        island.bounds.add(positions[v]);
    }
    for (const std::uint32_t v : mesh.triangles) mesh.islands[mesh.island_of[v]].triangles.push_back(v);
    return mesh;
}

Welding unwelded(std::size_t vertex_count) {
    Welding welding{std::vector<std::uint32_t>(vertex_count), static_cast<std::uint32_t>(vertex_count)};
    std::iota(welding.point_of.begin(), welding.point_of.end(), 0U);
    return welding;
}

std::vector<float> geodesic_distances(std::span<const Vec3> positions,
                                      std::span<const std::uint32_t> triangles,
                                      std::span<const std::uint32_t> seeds) {
    const Welding points = unwelded(positions.size());
    std::vector<float> distances;
    distances.reserve(positions.size());
    for (const PathEnd& end : shortest_paths(positions, points, Neighbours(triangles, points), seeds))
        distances.push_back(end.distance);
    return distances;
}

} // namespace morphkit
