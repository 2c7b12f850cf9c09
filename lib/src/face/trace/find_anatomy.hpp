#pragma once

#include "face/anatomy.hpp"
#include "model/rig/face_shapes.hpp"
#include "morphkit/hints.hpp"

namespace morphkit {

/// Traces the parts of the face that a placement proposes, in its frame. `seams` are the rig's
/// `find_near_seams`.
Anatomy find_anatomy(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes,
                     std::span<const Seam> seams, const Placement& placement, const AnatomyHints& hints);

/// Throws `Error` for an unknown role, or a glob that matches nothing.
void check_anatomy_hints(const Asset& asset, const FlatRig& rig, const AnatomyHints& hints);

} // namespace morphkit
