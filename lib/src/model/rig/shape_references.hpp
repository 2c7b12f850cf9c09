#pragma once

#include <map>
#include <span>

#include "morphkit/asset.hpp"

// What refers to a shape by its name: the pose clips of a rig from `bones`, their marks and their products.
// What refers to a target by its index follows in edit_targets.hpp. To change what a shape on joints does,
// make it a plain shape first, with `bones::as_shapes`.
namespace morphkit {

/// The new name for an old one. All are given at once, so two shapes can change places.
using NewNames = std::map<std::string, std::string>;

/// `new_names` with those of the in-betweens ("name@place") and products ("a*b") that follow from them.
NewNames with_derived_names(const Asset& asset, NewNames new_names);

/// Leaves the targets alone; `rename_targets` does both. Poses that come to share a name become one pose that
/// does what they did together.
void rename_shape_references(Asset& asset, const NewNames& new_names);

/// Removes these poses with their in-betweens and products, and the correctives of all of them.
void drop_shape_poses(Asset& asset, std::span<const std::string> names);

} // namespace morphkit
