#pragma once

#include <memory>

#include "model/hybrid/pose_mixer.hpp"

namespace morphkit::bones {

/// The deltas that take one set of positions to another, less what is only rounding.
Shape deltas_between(std::span<const Vec3> from, std::span<const Vec3> to);

/// The asset with a shape in place of each pose, and without the poses' clips and joints. Nodes and meshes
/// keep their indices. Clips that moved those joints get the weight curves that come closest.
Asset with_poses_as_shapes(const Asset& asset, std::span<const ShapePose> poses);

/// The same for all its poses, so that an operation on shapes can take a rig from `bones`. For any other rig
/// it points at `asset` itself.
std::shared_ptr<const Asset> as_shapes(const Asset& asset);

} // namespace morphkit::bones
