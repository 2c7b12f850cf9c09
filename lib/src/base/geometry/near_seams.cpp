#include "base/geometry/near_seams.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/geometry/bounds.hpp"
#include "base/geometry/point_tree.hpp"

namespace morphkit {

std::vector<Seam> find_near_seams(std::span<const Vec3> rest, std::span<const std::uint32_t> triangles) {
    // As shares of the shortest edge at a vertex, and of the whole figure.
    constexpr float share_of_edge = 0.05F, share_of_figure = 2e-4F;
    const float widest = share_of_figure * length(bounds_of(rest).size());
    const Welding places = weld_by_position(rest), islands = find_islands(triangles, places);
    std::vector<float> shortest(places.point_count, std::numeric_limits<float>::max());
    std::vector<Vec3> snapped(places.point_count);
    for (std::size_t corner = 0; corner < triangles.size(); ++corner) {
        const std::uint32_t a = triangles[corner], b = triangles[corner - corner % 3 + (corner + 1) % 3];
        if (const float edge = length(rest[a] - rest[b]); edge > 0)
            for (const std::uint32_t v : {a, b})
                shortest[places.point_of[v]] = std::min(shortest[places.point_of[v]], edge);
    }
    std::vector<std::uint32_t> all(rest.size());
    std::iota(all.begin(), all.end(), 0U);
    const PointTree tree(rest, all);
    for (const std::uint32_t v : all) {
        constexpr std::size_t most_neighbours = 16;
        const std::uint32_t place = places.point_of[v];
        std::uint32_t first = v;
        if (shortest[place] < std::numeric_limits<float>::max())
            for (const std::uint32_t other :
                 tree.within(rest[v], std::min(share_of_edge * shortest[place], widest), most_neighbours))
                if (islands.point_of[other] < islands.point_of[first]) first = other;
        snapped[place] = rest[first];
    }
    std::vector<Vec3> positions;
    positions.reserve(all.size());
    for (const std::uint32_t place : places.point_of) positions.push_back(snapped[place]);
    return find_seams(positions, triangles);
}

} // namespace morphkit
