#pragma once

#include <optional>
#include <string>
#include <vector>

#include <memory>

#include "face/anatomy.hpp"
#include "face/propose/confidence.hpp"
#include "model/rig/face_shapes.hpp"
#include "morphkit/hints.hpp"

// The one way from an asset to its faces. Every command starts here.

namespace morphkit {

/// One character of an asset, at one level of detail (LOD).
struct Face {
    /// The asset that it was found in, which must outlive it. For a rig from `bones`, a copy with the poses
    /// as shapes.
    std::shared_ptr<const Asset> asset;
    std::string name;  ///< Of the node that holds its skin. Empty if it is the asset's only face.
    int lod_of = none; ///< The index of the most detailed face that shows the same head, if it is another.
    FaceHints hints;   ///< Those that apply to this face.
    FlatRig rig;       ///< Its own nodes only. The members below number vertices as this does.
    FaceShapes shapes;
    SharedOffset offset;
    /// Absent unless `confidence` is sure of it, so that no operation can act on a guess.
    std::optional<Anatomy> anatomy;
    Confidence confidence;

    /// Whether the rig is one from `bones`, so that `asset` is a copy.
    bool is_on_joints() const { return asset.use_count() > 0; }
};

/// How hard to look. Shapes show a face quickly; a search by relief and pictures takes a second or two.
enum class Search {
    never,     ///< Only tells the characters apart, for a caller that places them itself.
    if_rigged, ///< Searches where standard shapes move, but do not show a face for sure.
    if_needed, ///< Also searches a head that has no such shapes.
};

/// There is always one at least, and the most detailed comes first. Throws `Error` for a hint that names
/// nothing in the asset or no standard shape.
std::vector<Face> find_faces(const Asset& asset, const FaceHints& hints = {},
                             Search search = Search::if_rigged);

/// For an operation that treats all meshes alike: the rig and the shapes are those of the whole asset, and
/// the anatomy is that of its first face.
Face whole_asset_face(const Asset& asset, const FaceHints& hints = {}, Search search = Search::if_rigged);

/// The character that these nodes, which ascend, make by themselves. It is not yet placed.
Face face_of_nodes(const Asset& asset, std::span<const int> nodes, const FaceHints& hints = {});

/// The face with `measure_skin` done, as deforming it needs. It loses its anatomy if that fails.
Face with_skin_measured(Face face);

/// The keys that `AnatomyHints::parts` takes.
std::vector<std::string> hint_roles();

} // namespace morphkit
