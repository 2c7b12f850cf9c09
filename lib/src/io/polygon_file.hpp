#pragma once

#include <limits>

#include "io/materials/materials.hpp"
#include "model/rig/polygons.hpp"

// Formats that hold one list of points and polygons, with neither nodes nor a unit.
namespace morphkit {

/// In an attribute, for a corner that has no value. A mesh gets the attribute if any of its corners has one.
inline constexpr float absent_value = std::numeric_limits<float>::quiet_NaN();

struct PolygonFile {
    PolygonMesh polygons;
    std::vector<std::uint32_t> groups; ///< One for each polygon, or empty for a single group.
    std::vector<std::string> group_names;
    std::vector<std::size_t> hidden_groups;
    std::vector<std::uint32_t> object_starts; ///< The points at which the file says that an object begins.
    std::vector<SourceMaterial> materials;
};

/// Adds a mesh and a node for each group. Groups that share points are one mesh, so that no seam shows
/// between them. `text` is the start of the file, which may state its unit. Throws `Error`.
void add_polygon_file(PolygonFile file, std::string_view text, const fs::path& path,
                      const ReadOptions& options, Loaded& loaded);

void note_loose_edges(std::size_t count, std::vector<Note>& notes);

} // namespace morphkit
