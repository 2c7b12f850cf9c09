#include "base/geometry/near_seams.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/geometry/bounds.hpp"
#include "base/geometry/hash.hpp"
#include "base/geometry/point_tree.hpp"

namespace morphkit {
namespace {

/// At least the vertices that have one of another island within `reach`. Few do, and a grid finds them for
/// much less than a search from each vertex.
std::vector<std::uint32_t> near_other_islands(std::span<const Vec3> rest, const Welding& islands,
                                              float reach) {
    constexpr std::uint32_t vacant = ~0U, shared = ~1U;
    constexpr float reaches_per_cell = 8, most_cells = 1e6F;
    const Vec3 origin = bounds_of(rest).min, margin = Vec3{1, 1, 1} * (1.01F * reach);
    const auto cell_of = [&](Vec3 place) {
        const Vec3 at = (place - origin) / (reaches_per_cell * reach);
        const auto whole = [&](float x) {
            return x > 0 && x < most_cells ? static_cast<std::uint32_t>(x) : 0;
        };
        return std::array{whole(at.x), whole(at.y), whole(at.z)};
    };
    std::vector<std::uint32_t> owners(std::bit_ceil(8 * rest.size()), vacant);
    for (std::uint32_t v = 0; v < rest.size(); ++v) {
        const auto low = cell_of(rest[v] - margin), high = cell_of(rest[v] + margin);
        for (std::uint32_t x = low[0]; x <= std::min(high[0], low[0] + 1); ++x)
            for (std::uint32_t y = low[1]; y <= std::min(high[1], low[1] + 1); ++y)
                for (std::uint32_t z = low[2]; z <= std::min(high[2], low[2] + 1); ++z) {
                    std::uint32_t& owner = owners[hash_of({x, y, z}) & (owners.size() - 1)];
                    owner = owner == vacant || owner == islands.point_of[v] ? islands.point_of[v] : shared;
                }
    }
    std::vector<std::uint32_t> near;
    for (std::uint32_t v = 0; v < rest.size(); ++v)
        if (owners[hash_of(cell_of(rest[v])) & (owners.size() - 1)] == shared) near.push_back(v);
    return near;
}

} // namespace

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
    for (std::uint32_t v = 0; v < rest.size(); ++v) snapped[places.point_of[v]] = rest[v];
    const std::vector<std::uint32_t> near = near_other_islands(rest, islands, widest);
    if (near.empty()) return find_seams(rest, triangles);
    const PointTree tree(rest, near);
    for (const std::uint32_t v : near) {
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
    positions.reserve(rest.size());
    for (const std::uint32_t place : places.point_of) positions.push_back(snapped[place]);
    return find_seams(positions, triangles);
}

} // namespace morphkit
