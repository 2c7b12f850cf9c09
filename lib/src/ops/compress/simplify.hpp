#pragma once

#include "morphkit/compress.hpp"

namespace morphkit {

/// Old releases of meshoptimizer cannot weigh attributes.
bool can_simplify();

/// Keeps `ratio` of the triangles of the meshes that are drawn, or as few as seams, lids and lips allow.
/// The vertices that stay are unchanged.
Simplification simplify(Asset& asset, double ratio, const FaceHints& hints);

} // namespace morphkit
