#pragma once

#include "model/hybrid/pose_mixer.hpp"
#include "model/rig/flat_rig.hpp"

namespace morphkit::bones {

/// Makes `clip`, which belongs to `jointed`, do with joints and correctives what the weight curves of
/// `source` do on `rig`. That has a shape for each pose, at the indices `shapes`. Keys are thinned to
/// `tolerance_m`. Returns false, and changes nothing, if `source` drives none of those shapes.
bool bake_curves(const Asset& jointed, std::span<const ShapePose> poses, const FlatRig& rig,
                 std::span<const int> shapes, const Clip& source, double tolerance_m, Clip& clip);

/// The keys of these channels, and enough times between them to follow a curved path.
std::vector<float> baking_times(std::span<const Channel* const> channels);

/// Null if the clip has none for that node.
const Channel* weights_channel(const Clip& clip, int node);

/// Replaces the clip's channel for the same node and property, or else adds it.
void put_channel(Clip& clip, Channel channel);

} // namespace morphkit::bones
