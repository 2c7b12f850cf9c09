#pragma once

#include "ops/compress/target_engine.hpp"

namespace morphkit {

/// How an integer number of steps is written.
enum class GridKind {
    exact,    ///< No grid: the budget is finer than floats allow, or the mesh's place is unknown.
    rescaled, ///< As itself. A node or the inverse bind matrices scale the mesh back.
    binary,   ///< As a float under the exponential filter. The step is a power of two.
    fraction, ///< As a normalized short. The step is 1/32767.
};

/// The lattice that position deltas are rounded to, shared by meshes that must stay in step.
struct Grid {
    std::vector<int> meshes;
    GridKind kind = GridKind::exact;
    double step = 1;            ///< In mesh space.
    double radius = 0;          ///< The error allowed, in steps. Some lattice point is always this near.
    double normal_cone_deg = 0; ///< The error allowed for normals, in mesh space.
    bool floats_only = false;   ///< For a loader without KHR_mesh_quantization.
    bool is_inputs_own = false; ///< The input lies on this lattice already.
};

/// What is known of a mesh over all the nodes that draw it.
struct MeshPlacement {
    bool is_known = false;
    double largest_stretch = 0;
    double distortion = 1; ///< The largest stretch over the smallest, which multiplies angles.
    double farthest_m = 0; ///< From the origin, in world space.
    double spent_m = 0;    ///< Of the budget, on rounded skin weights and node transforms.
    double spent_deg = 0;
};

std::vector<Grid> choose_grids(const Asset& asset, const std::vector<MeshPlacement>& placements,
                               double budget_m, const EncodingOptions& options);

/// Scales the nodes and inverse bind matrices of rescaled grids, so that a step is one unit of the mesh.
void absorb_steps(const std::vector<Grid>& grids, bool scales_skinned_nodes, std::vector<Node>& nodes,
                  std::vector<Skin>& skins);

inline bool uses_meshopt(Codec codec) {
    return codec == Codec::meshopt || codec == Codec::meshopt_khr || codec == Codec::predictive;
}

} // namespace morphkit
