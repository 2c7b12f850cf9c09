#pragma once

#include <optional>
#include <string>
#include <vector>

#include "face/anatomy.hpp"
#include "face/face_shapes.hpp"
#include "face/propose/confidence.hpp"
#include "morphkit/hints.hpp"

// The one way from an asset to its faces. Every command starts here.

namespace morphkit {

/// One character of an asset, at one level of detail (LOD).
struct Face {
    std::string name;  ///< Of the node that holds its skin. Empty if it is the asset's only face.
    int lod_of = none; ///< The index of the most detailed face that shows the same head, if it is another.
    FaceHints hints;   ///< Those that apply to this face.
    FlatRig rig;       ///< Its own nodes only. The members below number vertices as this does.
    FaceShapes shapes;
    SharedOffset offset;
    std::optional<Anatomy> anatomy; ///< Absent if too few standard shapes move, and no hint places a face.
    Confidence confidence;
};

/// There is always one at least, and the most detailed comes first. Throws `Error` for a hint that names
/// nothing in the asset or no standard shape.
std::vector<Face> find_faces(const Asset& asset, const FaceHints& hints = {});

/// For an operation that treats all meshes alike: the rig and the shapes are those of the whole asset, and
/// the anatomy is that of its first face.
Face whole_asset_face(const Asset& asset, const FaceHints& hints = {});

/// The face that these nodes, which ascend, make by themselves.
Face face_of_nodes(const Asset& asset, std::span<const int> nodes, const FaceHints& hints = {});

/// The keys that `AnatomyHints::parts` takes.
std::vector<std::string> hint_roles();

} // namespace morphkit
