#pragma once

#include "model/rig/vrm.hpp"
#include "ops/validate/rule.hpp"

// What the rules for VRM share with their repair.
namespace morphkit {

/// Whether a Perfect Sync app, which compares whole names and ignores case, finds the shape by this
/// expression.
bool is_found_by_apps(const VrmExpression& expression, const StandardShape& shape);

/// 1, unless the weights are on the scale of the other version of VRM. Then it is what mends them.
float weight_correction(const Asset& asset, const VrmExpression& expression);

} // namespace morphkit
