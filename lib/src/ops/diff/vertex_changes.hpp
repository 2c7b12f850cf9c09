#pragma once

#include "face/face.hpp"
#include "model/rig/difference.hpp"

namespace morphkit {

/// The meshes whose UVs, normals or skin weights differ by more than compression explains.
std::vector<OtherChange> vertex_changes(const Face& before, const Face& after, const Difference& difference);

} // namespace morphkit
