#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/geometry/weld.hpp"
#include "morphkit/asset.hpp"

namespace morphkit {

/// A unit normal for each vertex, the same for all vertices of a point. Faces count by their corner angles.
std::vector<Vec3> smooth_normals(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles,
                                 const Welding& welding);

/// Works out how shapes turn the normals of one surface. Each given normal turns as the faces around its
/// point do, so authored shading is kept, seams stay closed and hard edges stay hard.
class NormalDeltas {
public:
    NormalDeltas(std::vector<Vec3> positions, std::vector<Vec3> normals, std::vector<std::uint32_t> triangles,
                 Welding welding);

    /// The shape's positions with new normal deltas, which reach one ring of vertices further.
    /// Other streams are left out. Threads may call this at the same time.
    Shape operator()(const Shape& shape) const;

private:
    std::vector<Vec3> positions_;
    std::vector<Vec3> normals_;
    std::vector<std::uint32_t> triangles_;
    Welding welding_;
    Buckets corners_of_vertex_;
    std::vector<Vec3d> rest_areas_; ///< For each point, the sum of its faces' area vectors.
};

} // namespace morphkit
