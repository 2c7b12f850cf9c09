#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "morphkit/math.hpp"

namespace morphkit {

/// Which vertices are one point of a surface. Points are numbered in order of their first vertex.
struct Welding {
    std::vector<std::uint32_t> point_of;
    std::uint32_t point_count = 0;
};

/// Joins the vertices that have the same key, such as a source point.
Welding weld_by_key(std::span<const std::uint32_t> keys);

/// Joins the vertices at exactly the same position. Closed lips are among them: see `part_by_motion`.
Welding weld_by_position(std::span<const Vec3> positions);

/// Parts the vertices of a point that one shape moves differently. Those not listed stay still.
void part_by_motion(Welding& welding, std::span<const std::uint32_t> vertices, std::span<const Vec3> deltas);

/// Parts the vertices of a point whose unit normals show a hard edge between them.
void part_at_creases(Welding& welding, std::span<const Vec3> normals);

/// Items sorted into numbered buckets, ascending within each.
class Buckets {
public:
    /// Item i goes into bucket `bucket_of[i]`.
    Buckets(std::span<const std::uint32_t> bucket_of, std::size_t bucket_count);

    std::span<const std::uint32_t> operator[](std::size_t bucket) const {
        return {items_.data() + starts_[bucket], items_.data() + starts_[bucket + 1]};
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> items_;
};

} // namespace morphkit
