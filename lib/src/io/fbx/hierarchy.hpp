#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "io/fbx/space.hpp"

namespace morphkit::fbx {

/// How a node takes on its parent's scale, in the order of FBX's InheritType.
enum class Inheritance { per_axis, normal, none };

/// The three properties that a take moves.
struct Motion {
    Vec3d translation;
    Quat rotation;
    Vec3d scale{1, 1, 1};
};

struct Model {
    const Object* object = nullptr;
    int parent = none;
    Inheritance inheritance = Inheritance::normal;
    int rotation_order = 0;
    Motion rest;
    Quat pre_rotation, post_rotation;
    Vec3d rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
    /// A node between this one and its parent that undoes the parent's uneven scale, which would otherwise
    /// need a shear. Model i itself is node i.
    int helper_node = none;
};

struct Hierarchy {
    Space space;
    std::vector<Model> models; ///< Parents first.
    std::unordered_map<const Object*, int> index_of;
};

/// A model's transform in glTF's terms, and that of its helper node if it has one.
struct Placement {
    Transform own, helper;
};

Quat euler_rotation(Vec3d degrees, int order);

/// Fills in the models, and gives the asset a node for each, its helper nodes and its scene.
Hierarchy read_hierarchy(const Document& document, const ReadOptions& options, Asset& asset);

/// Pivots, pre- and post-rotation and inheritance all fold into one transform.
Placement place(const Hierarchy& hierarchy, int model, const std::function<Motion(int)>& motion_of);

/// The model and those of its ancestors whose motion `place` asks for.
std::vector<int> models_that_place(const Hierarchy& hierarchy, int model);

} // namespace morphkit::fbx
