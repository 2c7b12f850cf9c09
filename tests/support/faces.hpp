#pragma once

#include <functional>

#include "morphkit/validate.hpp"

// The sample head, and ways to damage it.
namespace morphkit::test {

/// A copy of the default sample head.
Asset head();

int mesh_index(const Asset& asset, std::string_view name);

/// Replaces the delta of every vertex by `change(position, delta)`, on the meshes that match the glob and
/// have the shape. Normal deltas are made anew.
void edit_shape(Asset& asset, std::string_view name, const std::function<Vec3(Vec3, Vec3)>& change,
                std::string_view meshes = "*");
void scale_shape(Asset& asset, std::string_view name, float factor, std::string_view meshes = "*");

/// Adds `other` to the shape, on every mesh that has `other`.
void add_to_shape(Asset& asset, const std::string& name, std::string_view other, float weight = 1);

void rename_shapes(Asset& asset, const std::map<std::string, std::string>& names);
void remove_shape(Asset& asset, std::string_view name, std::string_view meshes = "*");
void remove_mesh(Asset& asset, std::string_view name);

/// Puts the whole rig under a new root.
void place(Asset& asset, const Transform& transform);

/// Adds the meshes of `second`, unskinned and moved toward +X, with `suffix` after the names of their nodes.
Asset with_second_head(Asset asset, const Asset& second, float shift_m, const std::string& suffix);

/// Gives each half of the skin its own vertices, which miss those of the other by 0.02 mm.
void split_skin_halves(Asset& asset);

/// Makes all meshes islands of one, and erases the names of meshes, nodes and materials.
void merge_meshes(Asset& asset);

/// Adds a joint under the head's, and moves the skin weight that `share(position)` gives onto it.
void add_joint(Asset& asset, const std::string& name, Vec3 at, std::string_view meshes,
               const std::function<float(Vec3)>& share);

/// Declares the rig a VRM, version 0 or 1, with no expressions.
void make_vrm(Asset& asset, int version);

/// "rule shape" for each error and warning, sorted and joined by commas.
std::string faults_of(const Validation& validation);
std::string faults_of(const Asset& asset, const ValidateOptions& options = {});

/// The first finding of a rule. Throws if there is none.
Finding finding_of(const Validation& validation, std::string_view rule);

} // namespace morphkit::test
