#include "retarget/figure.hpp"

#include <numeric>

#include "geometry/near_seams.hpp"

namespace morphkit {

Figure figure_of(const FlatRig& rig, const Welding& welding) {
    Figure figure;
    const Buckets members(welding.point_of, welding.point_count);
    for (const std::uint32_t point : welding.point_of) figure.same_as.push_back(members[point].front());
    for (std::size_t i = 0; i < rig.triangles.size(); i += 3) {
        const std::uint32_t a = figure.same_as[rig.triangles[i]], b = figure.same_as[rig.triangles[i + 1]],
                            c = figure.same_as[rig.triangles[i + 2]];
        if (a != b && b != c && c != a) figure.triangles.insert(figure.triangles.end(), {a, b, c});
    }
    Welding islands = find_islands(figure.triangles, welding);
    figure.pieces.resize(islands.point_count);
    figure.piece_of = std::move(islands.point_of);
    for (std::uint32_t v = 0; v < rig.positions.size(); ++v)
        if (figure.same_as[v] == v) figure.pieces[figure.piece_of[v]].vertices.push_back(v);
    for (const std::uint32_t v : figure.triangles) figure.pieces[figure.piece_of[v]].triangles.push_back(v);
    return figure;
}

Figure figure_of(const FlatRig& rig) {
    return figure_of(rig, weld_seams(find_near_seams(rig.positions, rig.triangles), rig.positions.size()));
}

Welding unwelded(std::size_t vertex_count) {
    Welding welding{std::vector<std::uint32_t>(vertex_count), static_cast<std::uint32_t>(vertex_count)};
    std::iota(welding.point_of.begin(), welding.point_of.end(), 0U);
    return welding;
}

std::vector<float> distances_along(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles,
                                   std::span<const std::uint32_t> seeds) {
    const Welding points = unwelded(positions.size());
    std::vector<float> distances;
    distances.reserve(positions.size());
    for (const PathEnd& end : shortest_paths(positions, points, Neighbours(triangles, points), seeds))
        distances.push_back(end.distance);
    return distances;
}

} // namespace morphkit
