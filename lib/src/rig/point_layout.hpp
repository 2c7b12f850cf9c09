#pragma once

#include "rig/flat_rig.hpp"

namespace morphkit {

/// The points of a rig as mesh files and point caches list them: mesh by mesh, in the order of the source's
/// control points where it has them, and otherwise one for each vertex.
struct PointLayout {
    std::vector<std::uint32_t> vertex_of_point;
    std::vector<std::uint32_t> point_of_vertex;
};

PointLayout point_layout(const Asset& asset, const FlatRig& rig);

/// One position a point, from one a vertex.
std::vector<Vec3> points_of(const PointLayout& layout, std::span<const Vec3> positions);

/// The rig's positions in `pose`, skins and nodes included.
std::vector<Vec3> posed_positions(const Asset& asset, const FlatRig& rig, const Pose& pose);

} // namespace morphkit
