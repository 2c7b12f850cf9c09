#pragma once

#include <optional>

#include "face/propose/confidence.hpp"
#include "morphkit/hints.hpp"

namespace morphkit {

/// Where the hints or the standard shapes put a face. It holds even if a few shapes are dead, swapped or
/// inverted. Absent if too few move.
std::optional<Proposal> proposal_by_motion(const FlatRig& rig, const FaceShapes& shapes,
                                           const AnatomyHints& hints);

/// From three places in world space. `lids_facing` tells a muzzle from a head that looks up; zero means that
/// it is not known. Absent if the places make no face.
std::optional<Placement> placement_by_features(Vec3 left_eye, Vec3 right_eye, Vec3 mouth,
                                               Vec3 lids_facing = {});

/// The frame turned onto the world's axes where it is near them, since most models are built square to them.
FaceFrame squared_up(FaceFrame frame);

} // namespace morphkit
