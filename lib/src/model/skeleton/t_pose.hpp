#pragma once

#include "model/skeleton/humanoid.hpp"

namespace morphkit {

/// Each node's parent, once every bone is under the bone above it. Biped hangs the thighs on the spine and
/// the shoulders on the neck, and Rigify leaves limbs loose. A weighted joint that no bone carries goes to
/// the nearest.
std::vector<int> humanoid_parents(const Asset& asset, const Humanoid& humanoid);

struct TPose {
    Mat4 facing;             ///< The rotation that stands the rig upright and turns it to +Z.
    std::vector<Mat4> world; ///< Of each node, with `facing` applied.
};

/// Arms and fingers along X with the palms down, and the legs upright. The humanoid must have the required
/// bones.
TPose t_pose(const Asset& asset, const Humanoid& humanoid);

} // namespace morphkit
