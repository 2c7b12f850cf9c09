#pragma once

#include "ops/compress/grid.hpp"

namespace morphkit {

/// What moves the meshes, as it will be stored, and what its rounding costs.
struct RoundedSkeleton {
    std::vector<Node> nodes; ///< With shorter numbers.
    /// For each mesh and vertex set, the type of its skin weights.
    std::vector<std::vector<ComponentType>> weight_types;
    std::vector<MeshPlacement> placements; ///< For each mesh.
};

/// Rounds as far as a small share of the budget allows.
RoundedSkeleton round_skeleton(const Asset& asset, double budget_m, const EncodingOptions& options);

/// The set's weights on the type's grid, summing to one for each vertex.
std::vector<float> rounded_weights(const VertexSet& set, ComponentType type);

} // namespace morphkit
