#include "retarget/figure.hpp"

#include <limits>
#include <numeric>

#include "geometry/bounds.hpp"
#include "geometry/point_tree.hpp"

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

std::vector<Seam> find_near_seams(const FlatRig& rig) {
    // As shares of the shortest edge at a vertex, and of the whole figure.
    constexpr float share_of_edge = 0.05F, share_of_figure = 2e-4F;
    const float widest = share_of_figure * length(bounds_of(rig.positions).size());
    const Welding places = weld_by_position(rig.positions), islands = find_islands(rig.triangles, places);
    std::vector<float> shortest(places.point_count, std::numeric_limits<float>::max());
    std::vector<Vec3> snapped(places.point_count);
    for (std::size_t corner = 0; corner < rig.triangles.size(); ++corner) {
        const std::uint32_t a = rig.triangles[corner],
                            b = rig.triangles[corner - corner % 3 + (corner + 1) % 3];
        if (const float edge = length(rig.positions[a] - rig.positions[b]); edge > 0)
            for (const std::uint32_t v : {a, b})
                shortest[places.point_of[v]] = std::min(shortest[places.point_of[v]], edge);
    }
    const std::vector<std::uint32_t> all = unwelded(rig.positions.size()).point_of;
    const PointTree tree(rig.positions, all);
    for (const std::uint32_t v : all) {
        constexpr std::size_t most_neighbours = 16;
        const std::uint32_t place = places.point_of[v];
        std::uint32_t first = v;
        if (shortest[place] < std::numeric_limits<float>::max())
            for (const std::uint32_t other : tree.within(
                     rig.positions[v], std::min(share_of_edge * shortest[place], widest), most_neighbours))
                if (islands.point_of[other] < islands.point_of[first]) first = other;
        snapped[place] = rig.positions[first];
    }
    std::vector<Vec3> positions;
    positions.reserve(all.size());
    for (const std::uint32_t place : places.point_of) positions.push_back(snapped[place]);
    return find_seams(positions, rig.triangles);
}

Figure figure_of(const FlatRig& rig) {
    return figure_of(rig, weld_seams(find_near_seams(rig), rig.positions.size()));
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
