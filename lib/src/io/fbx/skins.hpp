#pragma once

#include <optional>
#include <vector>

#include "io/fbx/hierarchy.hpp"

namespace morphkit::fbx {

struct BoundSkin {
    Skin skin;
    std::optional<Mat4> world_from_mesh; ///< When it was bound. Absent if the file does not say.
};

/// Absent unless the record holds sixteen finite numbers.
std::optional<Mat4> read_matrix(const Document& document, const Record& record);

/// Gives `mesh` the weights of the geometry's skin, if it has one. Where points have no weight, the last
/// joint is `none`: it stands for the node that draws the mesh, which such points follow.
std::optional<BoundSkin> read_skin(const Document& document, const Object& geometry,
                                   const Hierarchy& hierarchy, std::size_t point_count, Mesh& mesh,
                                   std::vector<Note>& notes);

} // namespace morphkit::fbx
