#pragma once

#include "ops/compress/round_shape.hpp"

namespace morphkit {

/// Moves the position and normal deltas of `plan` into streams of the predictive codec, where their bounds
/// allow. `triangles` are those that the file will list for the set.
void predict_targets(const StoredBase& base, std::span<const std::uint32_t> triangles, gltf::SetPlan& plan);

} // namespace morphkit
