#pragma once

#include "face/trace/skin.hpp"

namespace morphkit {

/// Upright faces that twin islands could be the eyes of, the roundest first. They find a face whose relief is
/// unlike the model's, and most of them are wrong.
std::vector<Placement> placements_by_eyes(const FlatRig& rig, const WeldedMesh& mesh);

} // namespace morphkit
