#pragma once

#include "model/names/viseme_recipe.hpp"
#include "model/rig/face_shapes.hpp"

// Apps drive a VRM through its expressions alone, so a shape that has none never moves.
namespace morphkit {

/// What ARKit reports as an eye's rotation at an eyeLook weight of 1.
inline constexpr float full_look_deg = 35;

/// Gives each of these shapes an expression on all the meshes that have it: an ARKit shape under its Perfect
/// Sync name, and any other but the vowels under its own. Binds that an expression has already stay.
void bind_shapes(Asset& asset, const FaceShapes& shapes, std::span<const std::string> names);

/// Mixes from the shapes each preset that is bound to nothing: vowels, blinks, gaze and emotions. Returns
/// those that it could mix.
std::vector<std::string> bind_presets(Asset& asset, const FaceShapes& shapes,
                                      const VisemeRecipe& recipe = default_viseme_recipe());

/// Makes a gaze of `full_look_deg` turn the eyes' bones as far, or set a look preset to 1.
void set_look_at(Asset& asset, bool turns_bones);

} // namespace morphkit
