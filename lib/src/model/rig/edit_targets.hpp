#pragma once

#include <span>

#include "morphkit/asset.hpp"

// Changes to a mesh's list of targets. Node weights, weight curves, in-betweens and VRM binds follow.
namespace morphkit {

/// `a + weight * b`, over every stream of either.
Shape add_shapes(const Shape& a, const Shape& b, float weight = 1);

/// Target t becomes target `new_index[t]`, or goes if that is `none`. The new indices leave no gap.
/// Targets that share one are summed: the first gives the name, and their weights are averaged.
/// Throws `Error` if an extension might refer to the targets in a way that we do not know.
void renumber_targets(Asset& asset, int mesh, std::span<const int> new_index);

void remove_targets(Asset& asset, int mesh, const std::vector<bool>& is_removed);

/// Appends a target that moves nothing yet, and returns its index.
int add_target(Asset& asset, int mesh, Target target);

/// The weights that the mesh is shown with: those of the first node that draws it, or else its defaults.
std::vector<float> rest_weights(const Asset& asset, int mesh);

/// Gives each node that draws a mesh with targets, or with `parts_all` any mesh, a copy of its own.
void part_instances(Asset& asset, bool parts_all);

/// Adds a shape to the vertices themselves. The other shapes keep their deltas.
void bake_shape(VertexSet& set, const Shape& shape, float weight);

} // namespace morphkit
