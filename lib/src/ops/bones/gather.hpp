#pragma once

#include "ops/bones/anchors.hpp"

namespace morphkit::bones {

/// What a rig asks of the decomposition.
struct Gathered {
    SkinProblem problem;
    std::vector<int> shapes;   ///< For each of the problem's, its index in the flat rig.
    std::vector<int> point_of; ///< For each vertex. `none` if its weights stay as they are.
};

/// The vertices that some shape moves by more than rounding.
std::vector<bool> moving_vertices(const FlatRig& rig);

/// Shapes that joints below the head cannot stand in for are left out, with a note.
Gathered gather(const InputRig& input, const Anchors& anchors, const std::vector<bool>& moves,
                std::size_t influences, std::vector<Note>& notes);

/// Makes misses count `1 + weight` times at the rims of lids and lips, under the shapes that should shut
/// them.
void stress_contacts(const InputRig& input, double weight, Gathered& gathered);

} // namespace morphkit::bones
