#pragma once

#include "model/rig/face_shapes.hpp"

namespace morphkit {

/// Adds world-space position deltas, over the vertices of `rig`, to the asset that it was flattened from.
/// On each mesh they go to the first of `sources` there, or else to the target called `name`, which is made
/// if that mesh moves and has none. If the asset has normal deltas, those of the changed targets are made
/// anew. A mesh that several nodes draw takes the deltas of the first.
void add_world_deltas(Asset& asset, const FlatRig& rig, const std::string& name, const Shape& deltas,
                      std::span<const ShapeSource> sources = {});

} // namespace morphkit
