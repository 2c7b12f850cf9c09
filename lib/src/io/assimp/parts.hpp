#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/assimp/collada_morphs.hpp"
#include "io/materials/materials.hpp"
#include "model/rig/polygons.hpp"

struct aiMesh;
struct aiNode;
struct aiScene;
struct aiString;

// The pieces of an import that Assimp has done. All refer to its scene, which must outlive them.
namespace morphkit::imported {

std::string text_of(const aiString& text);

/// Parents first.
std::vector<const aiNode*> nodes_of(const aiScene& scene);

/// Appends a mesh's faces, with `point_of` giving the point for each of its vertices.
void append_polygons(const aiMesh& mesh, std::span<const std::uint32_t> point_of, PolygonMesh& polygons);

std::vector<SourceMaterial> materials_of(const aiScene& scene);

/// A scene with nodes, and perhaps with shapes, skins and clips. Lengths are multiplied by `unit`.
void add_scene(const aiScene& scene, const Morphs& morphs, double unit, Loaded& loaded);

} // namespace morphkit::imported
