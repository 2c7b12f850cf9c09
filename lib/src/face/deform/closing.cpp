#include "face/deform/closing.hpp"

#include "base/geometry/islands.hpp"
#include <algorithm>

namespace morphkit {

GapSolver::GapSolver(const FlatRig& rig, const Anatomy& anatomy, const FaceShapes& shapes, GapModel model,
                     bool (*is_movable)(const StandardShape&))
    : model_(std::move(model)) {
    const std::vector<Vec3> areas = vertex_areas(rig.positions, rig.triangles);
    for (const auto& [name, opening] : model_.openings) {
        const FaceShape& shape = shapes[name];
        double cost = 0;
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i)
            if (anatomy.tissues[shape.deltas.vertices[i]] == Tissue::skin)
                cost += length(areas[shape.deltas.vertices[i]]) *
                        dot(shape.deltas.positions[i], shape.deltas.positions[i]);
        if (is_movable(*shape.standard) && cost > 0)
            costs_[name] = static_cast<float>(cost / std::pow(anatomy.frame.eye_distance, 4));
    }
}

ShapeWeights GapSolver::solve(ShapeWeights weights, float change, const ShapeWeights& highest) const {
    // Each weight moves by its effect over its cost, times one multiplier, until it meets a bound.
    const auto moved = [&](const std::string& name, float multiplier) {
        const float now = weights.contains(name) ? weights.at(name) : 0;
        return std::clamp(now + multiplier * model_.openings.at(name) / costs_.at(name), std::min(now, 0.0F),
                          std::max(now, highest.contains(name) ? highest.at(name) : now)) -
               now;
    };
    constexpr int halvings = 50;
    constexpr float greatest_multiplier = 100;
    float least = 0, most = std::copysign(greatest_multiplier, change);
    for (int round = 0; round < halvings; ++round) {
        float reached = 0;
        for (const auto& [name, cost] : costs_)
            reached += model_.openings.at(name) * moved(name, (least + most) / 2);
        (std::abs(reached) < std::abs(change) ? least : most) = (least + most) / 2;
    }
    for (const auto& [name, cost] : costs_)
        if (const float step = moved(name, most); step != 0) weights[name] += step;
    return weights;
}

ShapeWeights lip_closers(float jaw_open) {
    // Past jawOpen, mouthClose pushes the lips through each other. Past these, the others read as
    // expressions.
    return {{"mouthClose", jaw_open},  {"mouthPressLeft", 0.4F},  {"mouthPressRight", 0.4F},
            {"mouthRollLower", 0.25F}, {"mouthRollUpper", 0.25F}, {"mouthShrugLower", 0.3F}};
}

bool is_mouth_shape(const StandardShape& shape) {
    return shape.group == ShapeGroup::visemes || shape.name == "jawOpen" ||
           (shape.group == ShapeGroup::mouth && shape.name != "mouthLeft" && shape.name != "mouthRight");
}

VisemeRecipe fitted_recipe(const FlatRig& rig, const std::optional<Anatomy>& anatomy,
                           const FaceShapes& shapes) {
    VisemeRecipe recipe = default_viseme_recipe();
    if (!anatomy || anatomy->lips.contacts.empty()) return recipe;
    const auto gap_under = [](const GapModel& model, const ShapeWeights& weights) {
        float gap = model.at_rest;
        for (const auto& [name, weight] : weights)
            gap += model.openings.contains(name) ? weight * model.openings.at(name) : 0;
        return gap;
    };
    const GapSolver lips(rig, *anatomy, shapes, lip_model(rig, *anatomy, shapes), is_mouth_shape);
    if (const float gap = gap_under(lips.model(), recipe["viseme_PP"]); gap > 0)
        recipe["viseme_PP"] = lips.solve(recipe["viseme_PP"], -gap, lip_closers(0));
    if (const auto to_teeth = lip_to_teeth_model(rig, *anatomy, shapes)) {
        // The teeth sink a little into the lip. The roll is what makes an F, so it is kept.
        constexpr float bite = 0.015F;
        const auto is_lower = [](const StandardShape& shape) {
            return shape.name == "jawOpen" || shape.name == "mouthShrugLower";
        };
        const GapSolver teeth(rig, *anatomy, shapes, *to_teeth, is_lower);
        recipe["viseme_FF"] =
            teeth.solve(recipe["viseme_FF"], -bite - gap_under(*to_teeth, recipe["viseme_FF"]),
                        {{"jawOpen", 0.2F}, {"mouthShrugLower", 0.6F}});
    }
    return recipe;
}

} // namespace morphkit
