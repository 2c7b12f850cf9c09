#pragma once

#include <string>
#include <vector>

#include "model/rig/flat_rig.hpp"

namespace morphkit {

/// Replaces a target's shape on one vertex set, and its in-betweens follow. Each keeps its departure from the
/// straight path as far as the vertex still moves as it did. An empty shape empties them.
void set_shape(Mesh& mesh, std::size_t vertex_set, std::size_t target, Shape shape);

/// `targets`, then their in-betweens; each once.
std::vector<std::size_t> with_in_betweens(const Mesh& mesh, std::span<const std::size_t> targets);

/// For `apply_in_betweens`. A slider passes through its in-betweens only if it is set and none of them is.
std::vector<Target> passing_targets(std::vector<Target> targets, std::vector<bool> is_set);

/// Adds the weights of in-betweens to their main targets: a slider stands at the mean of its targets' places,
/// weighted by their weights. `weights` may hold several keys.
void to_sliders(std::vector<float>& weights, std::span<const Target> targets);

/// A linear curve of sliders as one of target weights, with a key wherever a slider passes an in-between.
Channel through_in_betweens(Channel sliders, const std::vector<Target>& targets);

// The meshes of a rig need not have the same in-betweens. A `FlatRig` has every one on all that its shape
// moves, so that one list of weights poses it, and these translate that list.

/// A target for each of the rig's shapes, which says whose in-between it is.
std::vector<Target> flat_targets(const Asset& asset, const FlatRig& rig);

/// The weights of a part's own targets that move it as `flat_weights` move the rig.
std::vector<float> part_weights(const Asset& asset, const FlatPart& part, std::span<const Target> flat,
                                std::span<const float> flat_weights);

/// For `flatten`: gives each in-between the parts that lack it, as they stand at its place on the slider.
void complete_in_betweens(const Asset& asset, FlatRig& rig);

/// One weight for each of the rig's shapes.
std::vector<float> flat_weights(const Asset& asset, const FlatRig& rig, const Pose& pose);

struct DroppedInBetween {
    std::string mesh;
    std::string name;
    /// The furthest that a vertex now passes from where the in-between had it.
    double error_mm = 0;
};

/// Removes every in-between, so that each slider is one target again. Weights and curves follow.
std::vector<DroppedInBetween> drop_in_betweens(Asset& asset);

} // namespace morphkit
