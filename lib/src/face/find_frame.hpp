#pragma once

#include "face/find_anatomy.hpp"

namespace morphkit {

/// The first stage of `find_anatomy`: the frame, and rough places for the mouth and the eyes.
/// `areas` are the `vertex_areas` of the rig.
std::optional<Anatomy> find_frame(const FlatRig& rig, const FaceShapes& shapes, std::span<const Vec3> areas,
                                  const AnatomyHints& hints);

} // namespace morphkit
