#pragma once

#include "model/names/spelling.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/vrm.hpp"

namespace morphkit {

/// What the name of each of a mesh's targets means. An in-between means nothing of its own.
std::vector<NameMatch> match_targets(const Mesh& mesh, const Aliases& aliases = {});

/// The same for each of a flattened rig's shapes, judged on the meshes that carry it.
std::vector<NameMatch> match_shapes(const Asset& asset, const FlatRig& rig, const Aliases& aliases = {});

/// The same for a VRM's expressions. Never a near miss.
std::vector<NameMatch> match_expressions(std::span<const VrmExpression> expressions,
                                         const Aliases& aliases = {});

} // namespace morphkit
