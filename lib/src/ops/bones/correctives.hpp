#pragma once

#include "ops/bones/input_rig.hpp"

namespace morphkit::bones {

/// What `asset`, standing in `pose`, misses by more than `tolerance_m` of the sum of some of the input's
/// shapes, as a shape for one part. With `keeps_shading`, what it misses of their normals is kept too.
Shape corrective(const Asset& asset, const Pose& pose, const InputRig& input, std::span<const int> shapes,
                 const FlatPart& part, double tolerance_m, bool keeps_shading);

} // namespace morphkit::bones
