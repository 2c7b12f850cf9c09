#pragma once

#include "retarget/traced_face.hpp"

namespace morphkit {

/// Searches the figure's larger pieces, from every side and at every size, for the relief most like the
/// donor's face. Absent if nothing is even a candidate.
std::optional<Placement> locate_face(const FlatRig& rig, const Figure& figure, const TracedFace& donor);

/// On a usual face the lips stand this far before the eyes, as a share of their distance below them.
inline constexpr float lip_lead = 0.17F;

/// The placement that the eyes and the mouth give, in world space. Absent if they lie in a line.
std::optional<Placement> place_face(const FlatRig& rig, const Figure& figure, Vec3 left_eye, Vec3 right_eye,
                                    Vec3 mouth);

/// The same placement, nodded so that the donor's relief lies best on the skin. Eyes and a mouth leave that
/// open.
Placement nodded_to_fit(const FlatRig& rig, const Figure& figure, Placement placement,
                        const TracedFace& donor);

/// The face of a rig whose shapes have shown where it is.
std::optional<TracedFace> rigged_face(const FlatRig& rig, const Figure& figure, const Anatomy& anatomy,
                                      const Shape& jaw_open = {});

} // namespace morphkit
