#pragma once

#include "base/geometry/ramp.hpp"
#include "face/landmarks.hpp"
#include "face/trace/outlines.hpp"

namespace morphkit {

/// Adds the measures that it takes to deform the face, and draws the lids and lips that could not be traced.
/// `marks` win over what was traced. Returns false if there is no skin where a face should be.
bool measure_skin(Anatomy& face, const FlatRig& rig, const Landmarks& marks = {});

/// Whether a vertex is hidden skin that is reached by way of the lips.
bool is_in_mouth(const Anatomy& face, std::uint32_t vertex);

Landmarks landmarks_of(const Anatomy& face);

} // namespace morphkit
