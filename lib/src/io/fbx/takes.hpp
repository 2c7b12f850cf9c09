#pragma once

#include <span>
#include <vector>

#include "io/fbx/hierarchy.hpp"
#include "io/fbx/shapes.hpp"
#include "model/rig/pose.hpp"
#include "morphkit/take.hpp"

namespace morphkit::fbx {

/// Adds a clip for each take that has curves. `sliders` has a list for each of the asset's meshes.
void add_takes(const Document& document, const Hierarchy& hierarchy,
               std::span<const std::vector<Slider>> sliders, Loaded& loaded);

/// Whether the channel only repeats what the node has anyway.
bool is_idle(const Channel& channel, const Pose& rest);

/// For each take, the curves on user properties of nodes, as Unreal writes a face's, and those of blend shape
/// channels.
std::vector<morphkit::Take> loose_curves(const Document& document);

} // namespace morphkit::fbx
