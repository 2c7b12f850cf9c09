#pragma once

#include "face/anatomy.hpp"
#include "face/face_shapes.hpp"
#include "morphkit/hints.hpp"

namespace morphkit {

/// Works out the anatomy from where the standard shapes act and from the geometry there. It holds even if
/// a few shapes are dead, swapped or inverted. Absent if too few move to place a face.
std::optional<Anatomy> find_anatomy(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes,
                                    const AnatomyHints& hints = {});

/// Throws `Error` for an unknown role, or a glob that matches nothing.
void check_anatomy_hints(const Asset& asset, const FlatRig& rig, const AnatomyHints& hints);

} // namespace morphkit
