#pragma once

#include <span>

#include "morphkit/asset.hpp"

namespace morphkit {

struct Polygons {
    std::vector<std::uint32_t> corners; ///< Vertices.
    std::vector<std::uint32_t> ends;    ///< One past each polygon's last corner.
    std::vector<std::size_t> triangles; ///< For each polygon, one of those that it was made of.
};

/// Joins triangles into the source's polygons again, in the source's order. Those that an edit has changed or
/// added follow as they are, and with no source that is all of them.
Polygons polygons_of(const SourceMesh* source, std::span<const std::uint32_t> triangles,
                     std::span<const std::uint32_t> point_of_vertex);

/// Null unless the mesh has one, and every vertex knows its point.
const SourceMesh* source_of(const Asset& asset, const Mesh& mesh);

} // namespace morphkit
