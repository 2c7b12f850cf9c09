#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "morphkit/asset.hpp"

// Assimp 5.1 to 6.0 refuses every DAE file that has a morph controller. So it is given a copy without them,
// in which each target is drawn by a node of its own, and the deltas are taken from those.
namespace morphkit::imported {

/// How the names of the added nodes start. The target's geometry id follows.
inline constexpr std::string_view target_node_prefix = "morphkit-target-";

struct Morph {
    std::vector<Target> targets;
    std::vector<std::string> geometry_ids;
    bool holds_deltas = false;
};

/// By the id of the base geometry.
using Morphs = std::map<std::string, Morph>;

struct Collada {
    std::string text; ///< Edited as above.
    Morphs morphs;
    std::set<std::string> hidden_nodes; ///< By id, which Assimp takes for the name.
    bool animates_shapes = false;
};

/// Throws `Error`.
Collada prepare_collada(std::string_view text, std::uint64_t nesting_limit);

} // namespace morphkit::imported
