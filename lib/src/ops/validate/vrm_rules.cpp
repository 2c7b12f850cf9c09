// Rules for a VRM's expressions, which are all that an app drives.
#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/vrm.hpp"
#include "model/vrm/avatar.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

/// In eye distances. Exporters give every mesh every target, and most of those do nothing.
constexpr double least_missed_motion = 0.02;

/// The shape that the expression is named for, if it is one of the 52.
const StandardShape* arkit_shape_of(NameMatch match) {
    return match.spelling <= Spelling::respelt && match.shape->group != ShapeGroup::visemes ? match.shape
                                                                                            : nullptr;
}

bool is_required(const Inspection& face, const StandardShape* shape) {
    return std::ranges::find(face.profile.shapes, shape) != face.profile.shapes.end();
}

std::string broken_bind(const Asset& asset, const VrmExpression& expression) {
    std::set<int> drawn;
    for (const int node : drawn_nodes(asset)) drawn.insert(asset.nodes[node].mesh);
    for (const VrmBind& bind : expression.binds) {
        if (bind.mesh == none) return "is bound to a mesh that does not exist";
        const Mesh& mesh = asset.meshes[bind.mesh];
        if (bind.target == none || bind.target >= std::ssize(mesh.targets))
            return fmt::format("is bound to a target that the mesh \"{}\" lacks; it has {}", mesh.name,
                               mesh.targets.size());
        if (!drawn.contains(bind.mesh))
            return fmt::format("is bound to the mesh \"{}\", which nothing draws", mesh.name);
    }
    if (const float correction = weight_correction(asset, expression); correction != 1)
        return correction < 1 ? "has weights over 1, and VRM 1.0 counts from 0 to 1"
                              : "has no weight over 1, and VRM 0.x counts from 0 to 100";
    return {};
}

std::string wrong_shape(const Inspection& face, const VrmExpression& expression, const FaceShape& shape) {
    std::set<const StandardShape*> driven;
    for (const VrmBind& bind : expression.binds)
        if (bind.weight > 0)
            driven.insert(arkit_shape_of(match_name(
                aliased(face.asset->meshes[bind.mesh].targets[bind.target].name, face.hints.aliases))));
    if (driven.empty()) return "is bound to no target, or only with weight 0";
    if (!driven.contains(shape.standard) && !driven.contains(nullptr))
        return fmt::format("drives {} instead", (*driven.begin())->name);
    for (const FlatPart& part : face.rig.parts) {
        const double missed_mm =
            mm_per_metre * largest_delta(entries_between(shape.deltas, part.first_vertex,
                                                         part.first_vertex + part.vertex_count));
        const auto binds_it = [&](const VrmBind& bind) { return bind.mesh == part.mesh && bind.weight > 0; };
        if (missed_mm > least_missed_motion * face.eye_distance_mm &&
            std::ranges::none_of(expression.binds, binds_it))
            return fmt::format("leaves out \"{}\", whose own {} moves it {:.1f} mm", part.name, shape.name(),
                               missed_mm);
    }
    return {};
}

void check_binds(Check& check) {
    const Inspection& face = check.face;
    const std::vector<VrmExpression> expressions = vrm_expressions(*face.asset);
    const std::vector<NameMatch> matches = match_expressions(expressions, face.hints.aliases);
    const VrmAvatar avatar = vrm_avatar(*face.asset).value_or(VrmAvatar{});
    for (std::size_t e = 0; e < expressions.size(); ++e) {
        const StandardShape* arkit = arkit_shape_of(matches[e]);
        std::string fault = broken_bind(*face.asset, expressions[e]);
        const bool is_only_on_material = avatar.expressions[e].binds_material && expressions[e].binds.empty();
        if (fault.empty() && is_required(face, arkit) && !is_only_on_material)
            fault = wrong_shape(face, expressions[e], face.shapes[*arkit]);
        if (!fault.empty())
            check.report(fmt::format("the expression \"{}\" {}", expressions[e].name, fault)).shape =
                arkit != nullptr ? std::string(arkit->name) : expressions[e].name;
    }
}

void check_expression_names(Check& check) {
    const std::vector<VrmExpression> expressions = vrm_expressions(*check.face.asset);
    for (const VrmExpression& expression : expressions) {
        const StandardShape* arkit = arkit_shape_of(match_name(expression.name));
        const auto serves = [&](const VrmExpression& other) { return is_found_by_apps(other, arkit->name); };
        if (!is_required(check.face, arkit) || std::ranges::any_of(expressions, serves)) continue;
        check.report(check.face.shapes[*arkit],
                     expression.preset.empty()
                         ? fmt::format("the expression \"{}\" is not found by apps that ask for {}",
                                       expression.name, spelt_as(*arkit, Convention::unreal))
                         : fmt::format("the expression \"{}\" has a presetName, so apps know it only as {}",
                                       expression.name, expression.preset));
    }
}

} // namespace

std::vector<Rule> vrm_rules() {
    return {
        {.id = "vrm/bind",
         .severity = Severity::error,
         .stage = Rule::Stage::names,
         .run = check_binds,
         .summary = "A VRM expression is bound wrongly",
         .explanation =
             "A bind is wrong if its mesh or target does not exist or is not drawn. It is also wrong if its "
             "weight uses the scale of the other VRM version. An expression with an ARKit name must drive "
             "the shape of that name, on every mesh that has it, such as the teeth.",
         .remedy = "Bind the expression again.",
         .needs_anatomy = false},
        {.id = "vrm/name",
         .severity = Severity::warning,
         .stage = Rule::Stage::names,
         .run = check_expression_names,
         .summary = "Apps cannot find a Perfect Sync expression",
         .explanation = "Apps ask for the whole name. A prefix such as \"BlendShape.\" hides the expression "
                        "from them, and so does a presetName other than unknown.",
         .remedy = "Rename the expression.",
         .needs_anatomy = false},
    };
}

} // namespace morphkit
