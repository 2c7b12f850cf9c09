#pragma once

#include "morphkit/asset.hpp"

namespace morphkit {

/// Adds a vertex `share` of the way from `from` to `to` in every stream and shape, and returns it. Its source
/// point is left to the caller.
std::uint32_t append_blend(VertexSet& set, std::uint32_t from, std::uint32_t to, float share);

} // namespace morphkit
