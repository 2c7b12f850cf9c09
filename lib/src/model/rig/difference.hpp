#pragma once

#include <string>
#include <vector>

#include "model/names/spelling.hpp"
#include "model/rig/flat_rig.hpp"
#include "morphkit/diff.hpp"

namespace morphkit {

/// A shape of either rig, or of both. The indices are into each rig's shapes.
struct ShapeDifference {
    int before = none;
    int after = none;
    /// Between the two poses at weight 1, over the vertices that either moves. For a shape that only one
    /// rig has, how far it moves them.
    Distances distances;
    /// The lesser of the distance between the poses and that between the deltas. A shape that merely rides
    /// on a changed neutral has none.
    double change_mm = 0;
};

struct Difference {
    Distances neutral;
    std::vector<ShapeDifference> shapes; ///< Those of `before` in order, then the added ones.
    double max_mm = 0;                   ///< Over the neutral and the shapes that both have.
    /// For each vertex of `after`, its counterpart.
    std::vector<std::uint32_t> vertex_before;
};

/// Pairs vertices by place and motion, whatever their order, and shapes by name. Shapes left over are
/// paired if they mean the same standard shape or are within `tolerance_mm` of each other.
/// Throws `Error` if only one of the rigs draws something.
Difference difference_of(const FlatRig& before, const FlatRig& after, double tolerance_mm,
                         const Aliases& aliases = {});

} // namespace morphkit
