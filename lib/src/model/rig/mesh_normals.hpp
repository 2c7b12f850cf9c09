#pragma once

#include <cstddef>
#include <span>

#include "morphkit/asset.hpp"

namespace morphkit {

/// Gives a smooth normal to each vertex of a triangle that has none, or one of zero length.
void add_missing_normals(Mesh& mesh);

/// Replaces the normal deltas of these targets, without seams. Sets that have no normals get none.
void recompute_normal_deltas(Mesh& mesh, std::span<const std::size_t> targets);
void recompute_normal_deltas(Mesh& mesh);

/// Recomputes the targets that move vertices but whose normal deltas are absent or all zero.
/// Returns how many there were.
std::size_t add_missing_normal_deltas(Mesh& mesh);

void remove_normal_deltas(Mesh& mesh);

} // namespace morphkit
