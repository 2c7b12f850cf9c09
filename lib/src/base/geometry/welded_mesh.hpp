#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/geometry/bounds.hpp"
#include "base/geometry/islands.hpp"

namespace morphkit {

/// A connected piece of a mesh.
struct Island {
    std::vector<std::uint32_t> vertices; ///< Ascending, with the copies along seams.
    std::vector<std::uint32_t> triangles;
    std::size_t point_count = 0; ///< Of the vertices, less those copies.
    Bounds bounds;
};

/// A mesh with its seams shut. Vertices keep their numbers, but triangles use only the first of each point.
struct WeldedMesh {
    std::vector<std::uint32_t> same_as; ///< For each vertex, the first of its point.
    std::vector<std::uint32_t> triangles;
    std::vector<Island> islands;
    std::vector<std::uint32_t> island_of;
};

WeldedMesh welded_mesh(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles,
                       const Welding& welding);

/// Each vertex as a point of its own, which is how the triangles of a `WeldedMesh` are to be read.
Welding unwelded(std::size_t vertex_count);

/// For each vertex, the length of the shortest path along edges to a seed. Infinite if there is none.
std::vector<float> geodesic_distances(std::span<const Vec3> positions,
                                      std::span<const std::uint32_t> triangles,
                                      std::span<const std::uint32_t> seeds);

} // namespace morphkit
