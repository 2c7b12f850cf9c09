#pragma once

#include <optional>
#include <vector>

#include "formats/fbx/hierarchy.hpp"

namespace morphkit::fbx {

/// Gives `mesh` the weights of the geometry's skin, if it has one. Where points have no weight, the last
/// joint is `none`: it stands for the node that draws the mesh, which such points follow.
std::optional<Skin> read_skin(const Document& document, const Object& geometry, const Hierarchy& hierarchy,
                              std::size_t point_count, Mesh& mesh, std::vector<Note>& notes);

} // namespace morphkit::fbx
