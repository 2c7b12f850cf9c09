#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/geometry/weld.hpp"

// How the triangles of a mesh hang together.
namespace morphkit {

/// Two open edges that lie on each other and run opposite ways. `here[k]` and `there[k]` share a position.
struct Seam {
    std::array<std::uint32_t, 2> here, there;
};

/// Where a surface was cut, as for UVs or materials. A card that only touches a surface makes no seam.
std::vector<Seam> find_seams(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles);

/// Makes one point of the vertices that these seams join.
Welding weld_seams(std::span<const Seam> seams, std::size_t vertex_count);

/// Numbers the connected pieces. In the result a "point" is an island.
Welding find_islands(std::span<const std::uint32_t> triangles, const Welding& welding);

/// The vertices at the far ends of the edges that leave each point of a welded surface.
class Neighbours {
public:
    Neighbours(std::span<const std::uint32_t> triangles, const Welding& welding);

    /// A neighbour is listed once for each triangle that it shares with the point.
    std::span<const std::uint32_t> operator[](std::size_t point) const {
        return {vertices_.data() + starts_[point], vertices_.data() + starts_[point + 1]};
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> vertices_;
};

struct PathEnd {
    float distance;     ///< Along edges. Infinite where no path leads.
    std::uint32_t seed; ///< The vertex that the path starts from.
};

/// For each point, the shortest path from any of the seed vertices.
std::vector<PathEnd> shortest_paths(std::span<const Vec3> positions, const Welding& welding,
                                    const Neighbours& neighbours, std::span<const std::uint32_t> seeds);

/// A third of the area of the triangles at each vertex, along their normals.
std::vector<Vec3> vertex_areas(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles);

/// The triangles whose three vertices all pass `is_wanted`.
template <typename Test>
std::vector<std::uint32_t> triangles_where(std::span<const std::uint32_t> triangles, Test is_wanted) {
    std::vector<std::uint32_t> chosen;
    for (std::size_t i = 0; i < triangles.size(); i += 3)
        if (is_wanted(triangles[i]) && is_wanted(triangles[i + 1]) && is_wanted(triangles[i + 2]))
            chosen.insert(chosen.end(), &triangles[i], &triangles[i] + 3);
    return chosen;
}

} // namespace morphkit
