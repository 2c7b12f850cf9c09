#pragma once

#include "model/names/spelling.hpp"
#include "morphkit/compress.hpp"

namespace morphkit {

/// Makes the changes in the order of their declaration. A shape that is removed is first baked at its default
/// weight. Throws `Error` for a name that matches no shape.
std::vector<Note> restructure(Asset& asset, const Restructuring& changes, const Aliases& aliases = {});

/// Removes deltas that are only the rounding left by subtracting one mesh from another.
void drop_noise(Mesh& mesh);

/// Whether each target does nothing to the mesh.
std::vector<bool> empty_targets(const Mesh& mesh);

/// Whether each vertex is changed by some shape.
std::vector<bool> touched_vertices(const VertexSet& set);

/// Moves the triangles that no shape touches to a new mesh, on a new child of each node that draws this one.
void split_still(Asset& asset, int mesh);

} // namespace morphkit
