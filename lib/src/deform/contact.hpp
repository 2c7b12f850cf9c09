#pragma once

#include "face/anatomy.hpp"
#include "rig/flat_rig.hpp"

// Lids and lips that are made to meet. Each function carries the shape's own motion further, column by
// column across the opening, and only as far as is needed. The result has position deltas only.
namespace morphkit {

/// Lids that are carried further also stay outside the eyeball.
Shape with_lids_closed(const FlatRig& rig, const Anatomy& anatomy, const Eye& eye, const Shape& blink);

/// `close` such that the lips meet under it and `open` together.
Shape with_lips_sealed(const FlatRig& rig, const Anatomy& anatomy, const Shape& open, const Shape& close);

} // namespace morphkit
