#pragma once

#include "face/measure/gap_model.hpp"
#include "model/names/viseme_recipe.hpp"

namespace morphkit {

using ShapeWeights = std::map<std::string, float>;

/// Changes a gap by the weights that move the skin least.
class GapSolver {
public:
    GapSolver(const FlatRig& rig, const Anatomy& anatomy, const FaceShapes& shapes, GapModel model,
              bool (*is_movable)(const StandardShape&));

    const GapModel& model() const { return model_; }

    /// As near to `change` as the bounds allow. A shape may fall to zero, and rise only if `highest` names
    /// it.
    ShapeWeights solve(ShapeWeights weights, float change, const ShapeWeights& highest) const;

private:
    GapModel model_;
    std::map<std::string, float> costs_; ///< The skin's squared motion under each shape that may change.
};

/// The shapes that may rise to bring lips together, given the jaw's weight.
ShapeWeights lip_closers(float jaw_open);

bool is_mouth_shape(const StandardShape& shape);

/// The default recipe, changed so that on this rig the lips meet in PP, and in FF the lower lip meets the
/// upper teeth.
VisemeRecipe fitted_recipe(const FlatRig& rig, const std::optional<Anatomy>& anatomy,
                           const FaceShapes& shapes);

} // namespace morphkit
