#pragma once

#include "ops/retarget/complete/graft.hpp"
#include "ops/retarget/grafted_lids.hpp"

// The edge loops of a pair of lips and of a pair of lids, fitted to the skin that they replace.
namespace morphkit {

/// Lips that roll inward where they meet. The last ring is just inside the mouth.
GraftRings lip_rings(const Graft& graft);

struct FittedLids {
    GraftRings rings;               ///< The last is inside the eyeball.
    std::vector<LidMotion> motions; ///< One for each of their vertices.
    Sphere ball;
};

/// Lids with rims, and a fold that a blink draws out. With `were_shut`, the old skin shows them closed.
FittedLids lid_rings(const Workpiece& work, const Graft& graft, const Edges& edges, bool were_shut);

/// Of the spheres that stay behind the skin around an opening and behind `cover`, the one that lies nearest
/// to the edges.
Sphere ball_behind(const Workpiece& work, const Edges& edges, std::vector<Vec3> cover = {});

/// Evens out the depths along a ring, where the old skin has steps.
void smooth_depths(std::vector<GraftVertex>& ring, int rounds);

} // namespace morphkit
