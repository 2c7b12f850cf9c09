#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "morphkit/math.hpp"
#include <cstdint>

namespace morphkit {

struct Bounds {
    static constexpr float far = std::numeric_limits<float>::max();
    Vec3 min{far, far, far};
    Vec3 max{-far, -far, -far};

    void add(Vec3 p) {
        min = {std::min(min.x, p.x), std::min(min.y, p.y), std::min(min.z, p.z)};
        max = {std::max(max.x, p.x), std::max(max.y, p.y), std::max(max.z, p.z)};
    }
    bool contains(Vec3 p) const {
        return p.x >= min.x && p.y >= min.y && p.z >= min.z && p.x <= max.x && p.y <= max.y && p.z <= max.z;
    }
    bool contains(const Bounds& other) const { return contains(other.min) && contains(other.max); }
    bool empty() const { return min.x > max.x; }
    Vec3 size() const { return empty() ? Vec3{} : max - min; }
    Vec3 centre() const { return (min + max) / 2; }
};

inline Bounds bounds_of(std::span<const Vec3> points) {
    Bounds bounds;
    for (const Vec3 point : points) bounds.add(point);
    return bounds;
}

inline Bounds bounds_of(std::span<const Vec3> points, std::span<const std::uint32_t> chosen) {
    Bounds bounds;
    for (const std::uint32_t v : chosen) bounds.add(points[v]);
    return bounds;
}

} // namespace morphkit
