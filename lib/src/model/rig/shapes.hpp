#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "morphkit/asset.hpp"

namespace morphkit {

/// A shape from one delta a vertex, leaving out the vertices where all are zero. `normals` may be empty.
Shape sparse_shape(std::span<const Vec3> positions, std::span<const Vec3> normals = {});

/// One of a shape's streams with one delta for each of `vertex_count` vertices.
std::vector<Vec3> dense_deltas(const Shape& shape, const std::vector<Vec3>& stream, std::size_t vertex_count);

/// The entries of `shape` at `entries`, now belonging to `vertices`.
Shape select_entries(const Shape& shape, std::span<const std::uint32_t> entries,
                     std::vector<std::uint32_t> vertices);

/// The positions and normals of `shape` for the vertices from `first` up to `end`, which keep their numbers.
Shape entries_between(const Shape& shape, std::uint32_t first, std::uint32_t end);

/// Removes the vertices that no stream of the shape changes.
void drop_still_entries(Shape& shape);

float largest_delta(const Shape& shape);

/// A set whose vertex i is vertex `order[i]` of `set`. Vertices may be repeated or left out.
VertexSet select_vertices(const VertexSet& set, std::span<const std::uint32_t> order);

/// Gives each primitive a vertex set of its own, with only the vertices that it draws, in their order.
void unshare_vertex_sets(Mesh& mesh);

const Attribute* find_attribute(const std::vector<Attribute>& attributes, std::string_view semantic);

/// The corners of every triangle that draws from one of a mesh's vertex sets.
std::vector<std::uint32_t> triangles_of(const Mesh& mesh, std::size_t vertex_set);

} // namespace morphkit
