#pragma once

#include "ops/bones/gather.hpp"

namespace morphkit::bones {

/// Puts a solution's joints and weights into `asset`, a copy of the input's. Returns the joints' nodes.
std::vector<int> attach(Asset& asset, const InputRig& input, const Anchors& anchors, const Gathered& gathered,
                        const SkinSolution& solution, std::vector<Note>& notes);

/// Hands the weights of these joints back to the joints that they hang from, and removes those of them that
/// come last in their lists, so that no index changes.
void detach(Asset& asset, std::span<const int> joints);

} // namespace morphkit::bones
