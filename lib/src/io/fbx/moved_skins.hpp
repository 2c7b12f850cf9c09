#pragma once

#include "io/fbx/skins.hpp"

namespace morphkit::fbx {

/// Maya deforms a skinned mesh where it was bound and then applies the mesh node's transform, whereas glTF
/// ignores that transform. If `node` has moved since binding, or a clip moves it, this copies the skin's
/// joints and their curves to below the node and points `bound` at the copies. Call it once clips are read.
void follow_moved_mesh(const Document& document, const Hierarchy& hierarchy, int node, BoundSkin& bound,
                       Loaded& loaded);

} // namespace morphkit::fbx
