#pragma once

#include "face/anatomy.hpp"
#include "model/rig/face_shapes.hpp"
#include "morphkit/bones.hpp"

namespace morphkit::bones {

/// The input rig, before shapes are converted to joints or joints to shapes.
struct InputRig {
    Asset asset;
    FlatRig rig;
    FaceShapes face;
    std::optional<Anatomy> anatomy;

    const VertexSet& set_of(const FlatPart& part) const {
        return asset.meshes[part.mesh].vertex_sets[part.vertex_set];
    }
};

InputRig input_rig_of(Asset asset, const FaceHints& hints);

/// The indices in `rig.shapes` of the targets that make up a standard shape.
std::vector<int> flat_shapes_of(const InputRig& input, const FaceShape& shape);

/// Adds a node under `parent`, if that is not `none`. A taken name gets a number.
int add_node(Asset& asset, int parent, const std::string& name, const Transform& transform = {});

} // namespace morphkit::bones
