#pragma once

#include "morphkit/validate.hpp"
#include "ops/audit/audit.hpp"

namespace morphkit {

/// An error for each budget that is missed, and a warning if a mesh is over the engine's own limit.
std::vector<Finding> check_budgets(const Audit& audit, const Budgets& budgets, const Engine& engine);

} // namespace morphkit
