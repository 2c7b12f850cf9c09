#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "morphkit/math.hpp"

namespace morphkit {

/// A place on a triangle, which stays the same place however the mesh is posed.
struct SurfacePoint {
    std::array<std::uint32_t, 3> vertices{};
    Vec3 weights;

    /// Interpolates a value that each vertex has, such as its position or its delta.
    Vec3 in(std::span<const Vec3> values) const {
        return values[vertices[0]] * weights.x + values[vertices[1]] * weights.y +
               values[vertices[2]] * weights.z;
    }
    std::uint32_t nearest_vertex() const {
        return vertices[weights.x >= weights.y && weights.x >= weights.z ? 0
                        : weights.y >= weights.z                         ? 1
                                                                         : 2];
    }
};

struct SurfaceHit {
    SurfacePoint point;
    float distance = 0;
    Vec3 normal;           ///< The triangle's, of unit length.
    bool is_front = false; ///< Whether the query came from the side that the normal points to.
};

/// Answers ray and closest-point queries on a copy of some triangles. Threads may share one.
class TriangleTree {
public:
    static constexpr float unlimited = std::numeric_limits<float>::max();

    TriangleTree(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles);

    /// The first triangle along a unit direction, whichever way it faces.
    std::optional<SurfaceHit> cast(Vec3 origin, Vec3 direction, float reach = unlimited) const;

    std::optional<SurfaceHit> closest(Vec3 point, float reach = unlimited) const;

private:
    struct Scene;
    std::shared_ptr<const Scene> scene_;
};

} // namespace morphkit
