#pragma once

#include "face/anatomy.hpp"
#include "face/face_shapes.hpp"
#include "morphkit/validate.hpp"

namespace morphkit {

/// Works out the anatomy from where the standard shapes act and from the geometry there. It holds even if
/// a few shapes are dead, swapped or inverted. Absent if too few move to place a face.
/// Throws `Error` for a hint that matches nothing.
std::optional<Anatomy> find_anatomy(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes,
                                    const AnatomyHints& hints = {});

/// The keys that `AnatomyHints::parts` takes.
std::vector<std::string> hint_roles();

} // namespace morphkit
