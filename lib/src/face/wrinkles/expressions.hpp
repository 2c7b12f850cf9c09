#pragma once

#include "face/face.hpp"

// The poses in which a face wrinkles.
namespace morphkit {

/// Sliders that move together.
struct SliderGroup {
    std::string name;
    std::vector<float> weights; ///< For each shape of the rig, before in-betweens.
};

/// An expression whose lines are traced as one, and its parts, which an animator moves apart.
struct Fold {
    SliderGroup whole;
    std::vector<SliderGroup> parts;
    bool is_usual = false; ///< One that every face has, as against some other shape of this rig.
    bool has_twin = false; ///< It is one side of a pair of standard shapes.
};

/// Each of the rig's sliders alone, less those that change who the face is.
std::vector<SliderGroup> single_sliders(const Face& face);

std::uint32_t shape_of(const SliderGroup& single);

/// The usual folds that the rig can make, from the most telling, and then each other slider.
std::vector<Fold> folds_of(const Face& face);

/// The six basic emotions and a wink, at half and full strength. Each slider alone if the rig can make none.
std::vector<SliderGroup> usual_expressions(const Face& face);

/// Passes through in-betweens.
std::vector<Vec3> positions_under(const Face& face, const SliderGroup& group);

} // namespace morphkit
