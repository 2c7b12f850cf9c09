#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/rig/pose.hpp"

namespace morphkit {

/// One vertex set as one node draws it. Its vertices keep their order.
struct FlatPart {
    int node = none;
    int mesh = none;
    std::uint32_t vertex_set = 0;
    std::uint32_t first_vertex = 0;
    std::uint32_t vertex_count = 0;
    std::string name;        ///< The node's, else the mesh's, else "mesh N".
    std::vector<int> shapes; ///< For each target of the mesh, its index in `FlatRig::shapes`.
};

/// The targets of one name on all meshes, as world-space deltas.
struct FlatShape {
    std::string name;
    Shape deltas; ///< Positions and normals only.
};

/// All that an asset draws, as one world-space mesh with every weight at zero.
struct FlatRig {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;            ///< Unit length; zero for a part that has none.
    std::vector<std::uint32_t> triangles; ///< Counter-clockwise as drawn.
    std::vector<int> triangle_materials;
    std::vector<FlatPart> parts;
    /// In order of first appearance. A name that one mesh repeats, the empty one too, gives several.
    std::vector<FlatShape> shapes;
};

/// Skins and nodes stand as in `pose`, whose weights are ignored.
FlatRig flatten(const Asset& asset, const Pose& pose);
FlatRig flatten(const Asset& asset);

const FlatPart& part_of(const FlatRig& rig, std::uint32_t vertex);

/// The meshes that the parts draw, each once.
std::vector<int> drawn_meshes(const FlatRig& rig);

/// The rig's positions with one weight for each of its shapes.
std::vector<Vec3> morphed_positions(const FlatRig& rig, std::span<const float> weights);

/// Its stored normals likewise, not of unit length.
std::vector<Vec3> morphed_normals(const FlatRig& rig, std::span<const float> weights);

/// One weight for each shape.
std::vector<float> shape_weights(const FlatRig& rig, const Pose& pose);

} // namespace morphkit
