#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "morphkit/asset.hpp"

// Modelling programs keep positions, shapes and skin weights on points, and normals and UVs on the corners
// of polygons. These functions turn that form into vertices.
namespace morphkit {

struct PolygonMesh {
    std::vector<Vec3> points;
    std::vector<std::uint32_t> corners;      ///< The point at each corner.
    std::vector<std::uint32_t> polygon_ends; ///< One past each polygon's last corner.
    std::vector<int> materials;              ///< One for each polygon.
    std::vector<Vec3> normals;               ///< One for each corner, of any length; or none.
    std::vector<Attribute> attributes;       ///< One value for each corner.
};

/// One vertex set and one primitive for each material, so that an engine which stores targets densely pays
/// only for the materials that move. Corners merge only within a point, and vertices keep the points' order.
/// Polygons of fewer than three corners are left out, and missing normals are made.
Mesh mesh_from_polygons(const PolygonMesh& polygons);

/// Keeps the points and polygons in the asset, and returns their index for `Mesh::source`.
int keep_source(PolygonMesh polygons, Asset& asset);

/// Gives a mesh its shapes, one for each target, from shapes whose indices are source points.
void set_point_shapes(Mesh& mesh, std::span<const Shape> shapes);

struct Influence {
    std::uint32_t point = 0;
    std::uint16_t joint = 0;
    double weight = 0; ///< Above zero.
};

/// Keeps every influence, the strongest first, and scales each point's to a sum of one.
/// A point that has none follows `fallback_joint`. Returns whether there was such a point.
bool set_point_influences(Mesh& mesh, std::vector<Influence> influences, std::uint16_t fallback_joint);

} // namespace morphkit
