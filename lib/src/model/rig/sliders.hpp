#pragma once

#include "model/names/spelling.hpp"
#include "model/rig/flat_rig.hpp"
#include "morphkit/pose.hpp"

// Sets shapes by name. A shape answers to its own name and to the standard name that it means.
namespace morphkit {

/// For each shape, its name, or "shape N" if it has none.
std::vector<std::string> shape_labels(const FlatRig& rig);

/// For each shape, the standard name that it means, or an empty one.
std::vector<std::string> meanings_of(const Asset& asset, const FlatRig& rig, const Aliases& aliases);

/// Returns whether any shape goes by `name`. Halves that mean one shape all take the weight.
bool set_weights(std::span<const std::string> names, std::string_view name, float weight,
                 std::vector<float>& weights);

/// For each shape, whether a glob or a group names it. No globs choose all. Throws `Error` for one that
/// matches nothing.
std::vector<bool> chosen_shapes(const Asset& asset, const FlatRig& rig, std::span<const std::string> globs,
                                const Aliases& aliases);

/// One weight for each shape, passing through in-betweens. Throws `Error` for a name that no shape answers
/// to.
std::vector<float> slider_weights(const Asset& asset, const FlatRig& rig, std::span<const Slider> sliders,
                                  const Aliases& aliases = {});

/// Replaces the weights in `pose` of the shapes that the sliders name. Throws as `slider_weights` does.
void apply_sliders(const Asset& asset, const FlatRig& rig, std::span<const Slider> sliders, Pose& pose,
                   const Aliases& aliases = {});

} // namespace morphkit
