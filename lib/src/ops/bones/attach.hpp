#pragma once

#include "ops/bones/gather.hpp"

namespace morphkit::bones {

/// Puts a solution's joints and weights into `asset`, a copy of the input's. Returns the joints' nodes.
std::vector<int> attach(Asset& asset, const InputRig& input, const Anchors& anchors, const Gathered& gathered,
                        const SkinSolution& solution, std::vector<Note>& notes);

} // namespace morphkit::bones
