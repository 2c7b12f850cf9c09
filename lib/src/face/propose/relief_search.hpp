#pragma once

#include <optional>

#include "face/trace/traced_face.hpp"

namespace morphkit {

struct ReliefMatch {
    Placement placement;
    float likeness = 0; ///< To the donor's relief, up to 1.
};

/// Searches the mesh's larger islands, from every side and at every size, for the relief most like the
/// donor's face. Absent if nothing is even a candidate.
std::optional<ReliefMatch> search_relief(const FlatRig& rig, const WeldedMesh& mesh, const TracedFace& donor);

/// The same placement, nodded so that the donor's relief lies best on the skin. Eyes and a mouth leave that
/// open.
Placement nodded_to_fit(const FlatRig& rig, Placement placement, const TracedFace& donor);

} // namespace morphkit
