#pragma once

#include <algorithm>

#include "geometry/islands.hpp"
#include "rig/flat_rig.hpp"

namespace morphkit {

/// A flattened rig with its seams shut. Vertices keep their numbers, but of those that make one point only
/// the first is used by triangles.
struct Figure {
    struct Piece {
        std::vector<std::uint32_t> vertices;
        std::vector<std::uint32_t> triangles;
    };

    std::vector<std::uint32_t> same_as; ///< For each vertex, the first of its point.
    std::vector<std::uint32_t> triangles;
    std::vector<Piece> pieces; ///< The connected ones.
    std::vector<std::uint32_t> piece_of;
};

Figure figure_of(const FlatRig& rig, const Welding& welding);

/// With all near seams shut.
Figure figure_of(const FlatRig& rig);

/// Each vertex as a point of its own, which is how a figure's triangles are to be read.
Welding unwelded(std::size_t vertex_count);

/// For each vertex, the length of the shortest path along `triangles` to a seed. Infinite if there is none.
std::vector<float> distances_along(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles,
                                   std::span<const std::uint32_t> seeds);

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lesser.
inline float ramp(float value, float from, float to) {
    const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

} // namespace morphkit
