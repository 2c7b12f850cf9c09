#pragma once

#include <span>
#include <vector>

namespace morphkit {

/// Minimises ½ xᵀ G x − bᵀ x with each x from 0 to 1. `gram` is G, symmetric and positive definite.
/// `x` holds a guess, and then the answer; a good guess makes it several times quicker.
void minimise_in_unit_box(std::span<const double> gram, std::span<const double> b, std::span<double> x);

} // namespace morphkit
