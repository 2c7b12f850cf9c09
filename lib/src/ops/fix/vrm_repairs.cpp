#include <algorithm>

#include "base/core/fail.hpp"
#include "model/rig/vrm.hpp"
#include "ops/fix/repair_context.hpp"

namespace morphkit {
namespace {

/// The expression by which apps, or the user's aliases, know the shape. Null if there is none.
const VrmExpression* expression_for(const RepairContext& context, std::span<const VrmExpression> expressions,
                                    const StandardShape& shape) {
    const auto found = std::ranges::find_if(expressions, [&](const VrmExpression& expression) {
        const Aliases& aliases = context.face.hints.aliases;
        return is_found_by_apps(expression, shape.name) ||
               (aliases.contains(expression.name) && match_name(aliases.at(expression.name)).shape == &shape);
    });
    return found == expressions.end() ? nullptr : &*found;
}

/// Adds a bind for each mesh of the shape that the expression lacks.
void complete(RepairContext& context, VrmExpression expression, const FaceShape& shape,
              std::string_view verb) {
    const std::vector<VrmBind> kept = expression.binds;
    for (const ShapeSource& source : shape.sources)
        if (std::ranges::find(kept, source.mesh, &VrmBind::mesh) == kept.end())
            expression.binds.push_back({source.mesh, source.target, source.weight});
    if (expression.binds.size() == kept.size()) return;
    set_vrm_expression(context.result.asset, expression);
    context.note("vrm/bind", shape.name(),
                 fmt::format("{} the VRM expression \"{}\"", verb, expression.name));
}

} // namespace

void scale_vrm_weights(RepairContext& context) {
    if (context.findings("vrm/bind").empty()) return;
    for (VrmExpression& expression : vrm_expressions(context.result.asset)) {
        const float correction = weight_correction(context.result.asset, expression);
        if (correction == 1) continue;
        for (VrmBind& bind : expression.binds) bind.weight *= correction;
        set_vrm_expression(context.result.asset, expression);
        context.note("vrm/bind", expression.name,
                     fmt::format("{} the weights of the VRM expression \"{}\" by 100",
                                 correction < 1 ? "divided" : "multiplied", expression.name));
    }
}

void rebind_vrm_expressions(RepairContext& context) {
    const std::vector<VrmExpression> expressions = vrm_expressions(context.result.asset);
    for (const FaceShape* shape : context.shapes_found_by("vrm/bind"))
        if (const VrmExpression* present = expression_for(context, expressions, *shape->standard))
            complete(context, {present->name}, *shape, "rebound");
}

void bind_vrm_expressions(RepairContext& context) {
    if (!is_vrm(context.result.asset) || !context.is_enabled("vrm/bind")) return;
    const std::vector<VrmExpression> expressions = vrm_expressions(context.result.asset);
    const std::vector<const FaceShape*> hidden = context.shapes_found_by("vrm/name");
    for (const FaceShape& shape : std::span(context.face.shapes.all).first(arkit_count)) {
        const VrmExpression* present = expression_for(context, expressions, *shape.standard);
        // A sound expression gains only the meshes that a repair has given the shape.
        const bool was_repaired = std::ranges::any_of(context.result.repairs, [&](const Repair& repair) {
            return repair.shape == shape.name() && repair.rule != "names/spelling" &&
                   !repair.rule.starts_with("normals/");
        });
        const bool is_only_preset = std::ranges::find(hidden, &shape) == hidden.end() &&
                                    std::ranges::all_of(shape.sources, [](const ShapeSource& source) {
                                        return source.spelling >= Spelling::near_miss;
                                    });
        if (present != nullptr && was_repaired) complete(context, *present, shape, "rebound");
        // Perfect Sync apps look for Unreal's spelling.
        if (present == nullptr && !is_only_preset)
            complete(context, {spelt_as(*shape.standard, Convention::unreal)}, shape, "added");
    }
}

} // namespace morphkit
