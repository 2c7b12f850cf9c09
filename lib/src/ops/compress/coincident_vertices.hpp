#pragma once

#include <span>

#include "ops/compress/grid.hpp"

// Rounding must not open a seam, or part lips and lids that meet. These functions find the vertices that
// coincide, at rest or under one shape, and round them to one lattice point.
namespace morphkit {

/// Points closer than this many lattice steps count as one. It is above float noise, and small enough that
/// moving a point by twice as much stays within the budget.
inline constexpr double coincidence_tolerance = 0.0024;

/// A delta, in lattice steps, that must have exactly this value for its vertex to meet another.
struct FixedDelta {
    std::uint32_t entry = 0;
    Vec3 steps;
};

/// A vertex set's base positions on its grid.
struct SnappedSet {
    int fraction_bits = 0;
    std::vector<Vec3> base;                            ///< In steps: multiples of 2^-fraction_bits.
    std::vector<std::vector<FixedDelta>> fixed_deltas; ///< For each shape, by ascending entry.
};

/// Rounds one set, without looking for coincident vertices.
SnappedSet snap_alone(const VertexSet& set, const Grid& grid);

/// Rounds all the sets of a grid's meshes, in order, so that coincident vertices stay so. Duplicates, which
/// have the same position and delta, need no fixed delta where `round_shape` treats them alike anyway:
/// always, or if `rounding_is_ordered`, when one directly follows the other.
std::vector<SnappedSet> snap_together(const Asset& asset, const Grid& grid, bool rounding_is_ordered);

/// Zero if that is near enough to `wanted`, and otherwise the nearest whole steps.
Vec3 plain_rounding(Vec3d wanted, double radius);

} // namespace morphkit
