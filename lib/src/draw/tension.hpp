#pragma once

#include <span>
#include <vector>

#include "base/geometry/weld.hpp"

namespace morphkit {

/// How a surface is strained at a vertex.
struct Tension {
    float stretch = 0;     ///< The most that any direction lengthens: 0.1 is a tenth longer.
    float compression = 0; ///< The most that any direction shortens.
    Vec3 direction;        ///< At rest, the unit tangent that lengthens most. Wrinkles run along it.
};

/// From the principal stretches of the triangles around each point. Rigid motion gives none.
std::vector<Tension> tension_of(std::span<const Vec3> rest, std::span<const Vec3> posed,
                                std::span<const std::uint32_t> triangles, const Welding& welding);

} // namespace morphkit
