#pragma once

#include "morphkit/asset.hpp"

// Nodes that a modelling program does not show. Their state stands in the node's `extras.morphkit`: "hidden"
// holds for all below it until another node states it, and the children of a "lodGroup" are its levels, the
// finest first.
namespace morphkit {

enum class Visibility {
    shown,
    lower_lod,    ///< Worked on like any other, but not drawn in the output.
    switched_off, ///< By KHR_node_visibility, which the loader applies.
    hidden
};

/// One for each node.
std::vector<Visibility> node_visibility(const Asset& asset);

void set_hidden(Node& node, bool is_hidden);
bool is_lod_group(const Node& node);

/// For each material, whether it is alpha-blended, so that what lies behind it shows.
std::vector<bool> blended_materials(const Asset& asset);

/// One for each primitive of each node that is drawn.
std::uint64_t draw_calls_of(const Asset& asset);

} // namespace morphkit
