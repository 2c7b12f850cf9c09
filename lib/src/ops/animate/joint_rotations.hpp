#pragma once

#include "face/face.hpp"
#include "model/rig/take.hpp"
#include "morphkit/io.hpp"
#include "ops/animate/vrm_performance.hpp"

namespace morphkit {

/// The rotation channels of a take on one rig.
struct JointRotations {
    std::vector<Channel> channels;
    std::vector<std::string> used_curves;
    std::vector<Note> notes;
    Gaze gaze; ///< Where a VRM's own way to look turns the eyes.
};

/// Sends head and eye rotations to joints. An eyeball that eyeLook shapes turn is left to them, and `take`
/// gains those curves if it has only rotations. Keys are thinned to `tolerance_m` on the face. `avatar` is
/// null unless the rig is a VRM, whose humanoid and lookAt then decide.
JointRotations turn_joints(const Asset& asset, const Face& face, const VrmAvatar* avatar, Take& take,
                           bool uses_joints, double tolerance_m);

} // namespace morphkit
