#pragma once

#include <span>
#include <string>
#include <vector>

#include "morphkit/asset.hpp"

namespace morphkit {

/// A weight of 1 in VRM 0.x, which counts in percent. It was meant as a whole.
inline constexpr float least_vrm_weight = 0.0101F;

struct VrmBind {
    int mesh = none;   ///< `none` if the bind names no mesh that exists.
    int target = none; ///< As written; it may be out of range.
    float weight = 1;  ///< From 0 to 1 in both versions of VRM, unless the file is wrong.
};

struct VrmExpression {
    std::string name;
    std::vector<VrmBind> binds;
    /// The `presetName` of VRM 0.x, as 1.0 spells it. Apps then know the expression by this, not by its name.
    std::string preset;

    const std::string& key() const { return preset.empty() ? name : preset; }
};

/// VRM 0.x or 1.0.
bool is_vrm(const Asset& asset);

bool is_vrm_0(const Asset& asset);

std::vector<VrmExpression> vrm_expressions(const Asset& asset);

/// Gives the expression of this name these binds in place of its own. If there is none it is added.
void set_vrm_expression(Asset& asset, const VrmExpression& expression);

/// Points the binds on one mesh at `new_index[target]`, and removes those where that is `none`.
void renumber_vrm_binds(Asset& asset, int mesh, std::span<const int> new_index);

/// Gives a node, and its mesh, the first-person visibility of the one that it was split from.
void copy_vrm_annotation(Asset& asset, int from_node, int to_node);

/// Whether a Perfect Sync app, which compares whole names and ignores case, finds the shape by this
/// expression.
bool is_found_by_apps(const VrmExpression& expression, std::string_view shape);

/// 1, unless the weights are on the scale of the other version of VRM. Then it is what mends them.
float weight_correction(const Asset& asset, const VrmExpression& expression);

} // namespace morphkit
