#pragma once

#include <span>

#include "morphkit/bones.hpp"

namespace morphkit::bones {

/// Adds to `traded` a shape for each joint that makes linear skinning match dual quaternions at one pose, and
/// keys its weight by the joint's angle in every clip that turns it. Errors are against dual quaternions.
void add_volume_shapes(BonesResult& traded, std::span<const ClipMoment> joints);

/// The node of that name, or else of that number. Throws `Error`, with the nearest name.
int find_node(const Asset& asset, const std::string& name);

} // namespace morphkit::bones
