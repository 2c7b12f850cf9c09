#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "morphkit/math.hpp"

namespace morphkit {

/// A bounding volume hierarchy of triangles. The build chooses Embree's or Eigen's.
class Bvh {
public:
    struct RayHit {
        std::uint32_t triangle = 0;
        Vec3 weights;
        float distance = 0;
    };

    /// Three corners for each triangle, and one of padding for wide loads. They must outlive the hierarchy.
    explicit Bvh(std::span<const Vec3> corners);
    ~Bvh();

    std::optional<RayHit> cast(Vec3 origin, Vec3 direction, float reach) const;

    /// Visits at least the triangles within `radius` of the point. Each visit returns the radius from then
    /// on.
    void visit_near(Vec3 point, float radius, const std::function<float(std::uint32_t)>& visit) const;

private:
    struct Nodes;
    std::unique_ptr<Nodes> nodes_;
};

} // namespace morphkit
