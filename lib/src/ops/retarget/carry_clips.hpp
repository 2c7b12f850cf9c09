#pragma once

#include "face/donor_shapes.hpp"

namespace morphkit {

/// Gives the head a clip for each of the donor's that drives one of `shapes`, which the head must have by
/// name. Returns how many there were.
std::size_t carry_clips(const Asset& donor, std::span<const DonorShape> shapes, Asset& head);

} // namespace morphkit
