#pragma once

#include "model/rig/flat_rig.hpp"

namespace morphkit {

inline constexpr std::size_t motion_attribute_count = 32;

/// For each vertex, lengths that vary linearly across a triangle only if its motion does: the principal
/// components of the shapes' deltas, two for the UVs, and three for the skin weights.
std::vector<float> motion_attributes(const Asset& asset, const FlatRig& rig);

} // namespace morphkit
