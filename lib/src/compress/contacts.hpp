#pragma once

#include <span>

#include "compress/grid.hpp"

namespace morphkit {

/// Points this many steps apart coincide. It covers float noise, and twice it fits in the slack of the grid.
inline constexpr double contact_tolerance = 0.0024;

/// A delta, in steps, that rounding must not choose for itself.
struct Pin {
    std::uint32_t entry = 0;
    Vec3 steps;
};

/// A vertex set's base positions on its grid.
struct SnappedSet {
    int fraction_bits = 0;
    std::vector<Vec3> base;             ///< In steps: multiples of 2^-fraction_bits.
    std::vector<std::vector<Pin>> pins; ///< For each shape, by ascending entry.
};

/// Rounds one set with no regard for contacts.
SnappedSet snap_alone(const VertexSet& set, const Grid& grid);

/// Rounds all the sets of a grid's meshes, in order, so that vertices which coincide at rest or under a
/// shape still do. Twins that follow each other in a set get no pin: rounding keeps those together itself,
/// as it does all twins unless `rounding_is_ordered`.
std::vector<SnappedSet> snap_together(const Asset& asset, const Grid& grid, bool rounding_is_ordered);

/// Zero if that is near enough to `wanted`, and otherwise the nearest whole steps.
Vec3 plain_rounding(Vec3d wanted, double radius);

} // namespace morphkit
