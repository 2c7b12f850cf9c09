#pragma once

#include <span>
#include <vector>

namespace morphkit {

/// Minimises ½ xᵀ G x − bᵀ x with each x from 0 to 1. `gram` is G, symmetric and positive definite.
/// `x` holds a guess, and then the answer; a good guess makes it several times quicker.
/// `more_diagonal`, if given, is added to G's.
void minimise_in_unit_box(std::span<const double> gram, std::span<const double> b, std::span<double> x,
                          std::span<const double> more_diagonal = {});

} // namespace morphkit
