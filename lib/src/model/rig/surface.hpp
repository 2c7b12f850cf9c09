#pragma once

#include <cstdint>
#include <vector>

#include "base/geometry/weld.hpp"
#include "morphkit/asset.hpp"

namespace morphkit {

/// A mesh's vertex sets end to end, in mesh space, and which of their vertices are one point.
struct Surface {
    std::vector<std::uint32_t> first_vertex; ///< Of each set, and then the total.
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> triangles;
    /// By source point, or else by equal position and equal motion: seams are joined, closed lips are not.
    Welding welding;
};

Surface surface_of(const Mesh& mesh);

/// The position deltas of one target over the vertices of `surface`.
Shape surface_shape(const Mesh& mesh, const Surface& surface, std::size_t target);

} // namespace morphkit
