#pragma once

#include "face/face.hpp"
#include "model/rig/take.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// The rotation channels of a take on one rig.
struct JointRotations {
    std::vector<Channel> channels;
    std::vector<std::string> used_curves;
    std::vector<Note> notes;
};

/// Sends head and eye rotations to joints. An eyeball that eyeLook shapes turn is left to them, and `take`
/// gains those curves if it has only rotations. Keys are thinned to `tolerance_m` on the face.
JointRotations turn_joints(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes,
                           const std::optional<Anatomy>& anatomy, Take& take, bool uses_joints,
                           double tolerance_m);

} // namespace morphkit
