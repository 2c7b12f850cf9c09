#pragma once

#include <nlohmann/json_fwd.hpp>

#include "morphkit/asset.hpp"

// Core glTF draws all that a scene holds. So a hidden mesh, or a lower level of a LOD group, is written on a
// stand-in: a node outside every scene, whose `extras.morphkit.standsFor` is the node that the mesh belongs
// to.
namespace morphkit::gltf {

/// Edits the JSON that has been written of `asset`.
void add_stand_ins(const Asset& asset, nlohmann::json& root);

/// The reverse, after reading. Stand-ins that another program has renumbered stay as they are.
void fold_stand_ins(Asset& asset);

} // namespace morphkit::gltf
