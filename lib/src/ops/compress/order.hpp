#pragma once

#include <functional>

#include "io/gltf/plan.hpp"
#include "morphkit/compress.hpp"

namespace morphkit {

/// Merges a set's vertices that are the same in every way, and drops those that nothing draws.
/// Then orders its triangles for the codec and the GPU's cache, and its vertices by first use.
/// Triangles of a blended material keep their order, which decides how they are drawn.
void order_for_cache(Mesh& mesh, std::size_t set, const std::vector<bool>& is_blended);

/// Reorders the vertices so that like deltas follow each other, where that makes the set smaller.
/// `draft` holds the set's streams, dense, in its present order.
void order_for_deltas(Mesh& mesh, std::size_t set, const gltf::SetPlan& draft, Effort effort);

} // namespace morphkit
