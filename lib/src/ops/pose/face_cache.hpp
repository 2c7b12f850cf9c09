#pragma once

#include "io/capture.hpp"
#include "model/rig/point_layout.hpp"
#include "model/rig/skinning.hpp"

namespace morphkit {

/// The rig's positions in `pose`, plus the motion that a capture of the resting body shows at a time.
/// Each delta turns as its vertex does under the pose's joints.
std::vector<Vec3> posed_with_face(const Asset& asset, const FlatRig& rig, const PointLayout& layout,
                                  const Pose& pose, const Capture& face, double seconds,
                                  Skinning skinning = Skinning::linear);

} // namespace morphkit
