#pragma once

#include "model/rig/take.hpp"
#include "morphkit/animate.hpp"

namespace morphkit {

/// Whether the name is one of the nine such as "HeadYaw" and "LeftEyeRoll", which hold radians.
bool is_rotation_curve(std::string_view name);

/// Reverses yaw and roll and exchanges the eyes, as a mirror does.
void mirror_rotations(Take& take);

} // namespace morphkit
