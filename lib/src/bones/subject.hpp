#pragma once

#include "bones/bones.hpp"
#include "face/anatomy.hpp"
#include "face/face_shapes.hpp"

namespace morphkit::bones {

/// A rig as it stood before the trade.
struct Subject {
    Asset asset;
    FlatRig rig;
    FaceShapes face;
    std::optional<Anatomy> anatomy;

    const VertexSet& set_of(const FlatPart& part) const {
        return asset.meshes[part.mesh].vertex_sets[part.vertex_set];
    }
};

Subject survey(Asset asset, const FaceHints& hints);

/// The indices in `rig.shapes` of the targets that make up a standard shape.
std::vector<int> flat_shapes_of(const Subject& subject, const FaceShape& shape);

/// Gives each node that shares a mesh with targets a copy of its own, since their skins or shapes will
/// differ. `parts_all` does so for meshes without targets too, such as one ball that is drawn for both eyes.
void part_instances(Asset& asset, bool parts_all);

/// Adds a node under `parent`, if that is not `none`. A taken name gets a number.
int add_node(Asset& asset, int parent, const std::string& name, const Transform& transform = {});

} // namespace morphkit::bones
