#include "ops/bones/input_rig.hpp"

#include <algorithm>
#include <set>

#include "face/face.hpp"

namespace morphkit::bones {

InputRig input_rig_of(Asset asset, const FaceHints& hints) {
    Face face = whole_asset_face(asset, hints);
    // Joints are fitted to the targets as they are, whatever earlier poses they correct.
    if (face.is_on_joints()) {
        face.rig = flatten(asset);
        face.shapes = face_shapes(asset, face.rig, hints.aliases);
    }
    return {std::move(asset), std::move(face.rig), std::move(face.shapes), std::move(face.anatomy)};
}

std::vector<int> flat_shapes_of(const InputRig& input, const FaceShape& shape) {
    std::set<int> found;
    for (const ShapeSource& source : shape.sources)
        for (const FlatPart& part : input.rig.parts)
            if (part.mesh == source.mesh) found.insert(part.shapes[source.target]);
    return {found.begin(), found.end()};
}

int add_node(Asset& asset, int parent, const std::string& name, const Transform& transform) {
    // Engines bind curves by name.
    std::string unique = name;
    for (int number = 2; std::ranges::find(asset.nodes, unique, &Node::name) != asset.nodes.end(); ++number)
        unique = name + "_" + std::to_string(number);
    const int node = static_cast<int>(asset.nodes.size());
    asset.nodes.push_back({.name = unique, .transform = transform});
    if (parent != none) asset.nodes[parent].children.push_back(node);
    return node;
}

} // namespace morphkit::bones
