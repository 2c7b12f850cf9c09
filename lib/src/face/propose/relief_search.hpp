#pragma once

#include <optional>

#include "face/trace/skin.hpp"

namespace morphkit {

struct ReliefMatch {
    Placement placement;
    float likeness = 0; ///< To the model's relief, up to 1.
};

/// Searches the mesh's larger islands, from every side and at every size, for the relief most like the
/// model's face. Absent if nothing is even a candidate.
std::optional<ReliefMatch> search_relief(const FlatRig& rig, const WeldedMesh& mesh, const Anatomy& model);

/// The same placement, nodded so that the model's relief lies best on the skin. Eyes and a mouth leave that
/// open.
Placement nodded_to_fit(const FlatRig& rig, Placement placement, const Anatomy& model);

} // namespace morphkit
