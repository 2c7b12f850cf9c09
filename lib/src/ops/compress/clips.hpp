#pragma once

#include "io/gltf/plan.hpp"
#include "ops/compress/grid.hpp"

namespace morphkit {

/// Thins and rounds each clip's curves. The weight curves together may move a vertex by half of
/// `budget_m`, and so may the node curves.
std::vector<std::vector<gltf::ChannelPlan>> plan_clips(const Asset& asset,
                                                       const std::vector<MeshPlacement>& placements,
                                                       double budget_m, const CompressOptions& options);

} // namespace morphkit
