#pragma once

#include "ops/bones/decomposition.hpp"
#include "ops/bones/input_rig.hpp"

namespace morphkit::bones {

/// The joints that new ones may hang from: the head, and those below it that move by themselves.
struct Anchors {
    std::vector<int> nodes;
    /// For each node, the anchor that its weight counts toward. `none` if it keeps its weight, as a neck
    /// does.
    std::vector<int> of_node;
};

/// One vertex's weights. `shares` are by anchor, heaviest first; `kept` are by the skin's own numbers.
struct SplitWeights {
    std::vector<JointWeight> shares, kept;
};

/// Finds the anchors, after binding the moving meshes that have no skin to one joint, which leaves them
/// where they are.
Anchors find_anchors(InputRig& input, const std::vector<bool>& moves);

SplitWeights split_weights(const InputRig& input, const Anchors& anchors, std::uint32_t vertex);

} // namespace morphkit::bones
