#pragma once

#include "ops/retarget/complete/workpiece.hpp"

// Landmarks only come near the lines that lips and lids run along. These find the lines themselves.
namespace morphkit {

/// Moves the line up or down, by `reach` at most, into the groove or the dark line that runs along it.
/// Returns the mean depth of that groove.
float snap_to_crease(const Workpiece& work, std::vector<Vec3>& line, float reach);

/// Moves the edges of a painted eye to where its white and its iris end.
void snap_to_painted_lids(const Albedo& albedo, Edges& lids);

} // namespace morphkit
