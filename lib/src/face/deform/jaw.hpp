#pragma once

#include "face/anatomy.hpp"
#include "model/rig/flat_rig.hpp"

namespace morphkit {

/// The rigid motion, in world space, that comes closest to what a shape does to these vertices.
/// Those that fit badly count for less, so a soft edge does not drag the result.
Mat4 track_rigidly(const FlatRig& rig, const Shape& shape, std::span<const std::uint32_t> vertices);

/// How the jawbone moves under a shape, judged from the skin of the chin. The identity if there is no chin.
Mat4 track_jaw(const FlatRig& rig, const Anatomy& anatomy, const Shape& shape);

/// `shape` with these vertices, which ascend, moved by `motion` instead.
Shape with_rigid_part(const FlatRig& rig, const Shape& shape, std::span<const std::uint32_t> vertices,
                      const Mat4& motion);

} // namespace morphkit
