#include "face/wrinkles/expressions.hpp"

#include "base/core/text.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/in_betweens.hpp"
#include "model/rig/sliders.hpp"

namespace morphkit {
namespace {

/// A name, and globs of standard shapes with spaces between.
using Recipe = std::pair<std::string_view, std::string_view>;

const std::vector<std::vector<Recipe>> usual_folds{
    {{"foreheadMiddle", "browInnerUp"},
     {"foreheadLeft", "browOuterUpLeft"},
     {"foreheadRight", "browOuterUpRight"}},
    {{"frownLeft", "browDownLeft"}, {"frownRight", "browDownRight"}},
    {{"crowsFeetLeft", "*SquintLeft"}, {"crowsFeetRight", "*SquintRight"}},
    {{"smileLeft", "mouthSmileLeft"}, {"smileRight", "mouthSmileRight"}},
    {{"noseLeft", "noseSneerLeft"}, {"noseRight", "noseSneerRight"}},
    {{"lips", "mouthPucker"}},
    {{"mouthCornerLeft", "mouthFrownLeft"}, {"mouthCornerRight", "mouthFrownRight"}},
    {{"jaw", "jawOpen"}},
    {{"stretchLeft", "mouthStretchLeft"}, {"stretchRight", "mouthStretchRight"}}};

/// After the action units of Ekman and Friesen's EMFACS.
constexpr Recipe emotions[] = {{"joy", "mouthSmile* cheekSquint* eyeSquint*"},
                               {"sadness", "browInnerUp mouthFrown* mouthShrugLower"},
                               {"surprise", "browInnerUp browOuterUp* eyeWide* jawOpen"},
                               {"fear", "browInnerUp browOuterUp* eyeWide* mouthStretch*"},
                               {"anger", "browDown* eyeSquint* mouthPress*"},
                               {"disgust", "noseSneer* mouthUpperUp* browDown*"},
                               {"wink", "eyeBlinkLeft cheekSquintLeft mouthSmileLeft"}};

/// Adds the recipe to `groups`, unless the rig has none of its shapes.
void add_group(const Recipe& recipe, float weight, std::span<const std::string> meanings,
               std::vector<SliderGroup>& groups) {
    SliderGroup group{std::string(recipe.first), std::vector<float>(meanings.size())};
    for (const std::string_view glob : split(recipe.second, ' '))
        for (std::size_t s = 0; s < meanings.size(); ++s)
            if (matches_glob(meanings[s], glob)) group.weights[s] = weight;
    if (std::ranges::count(group.weights, weight) > 0) groups.push_back(std::move(group));
}

} // namespace

std::vector<SliderGroup> single_sliders(const Face& face) {
    const std::vector<std::string> names = shape_labels(face.rig);
    const std::vector<Target> targets = flat_targets(*face.asset, face.rig);
    std::vector<SliderGroup> groups;
    for (std::size_t s = 0; s < names.size(); ++s)
        if (targets[s].in_between_of == none && !is_identity_name(names[s]))
            groups.emplace_back(SliderGroup{names[s], std::vector<float>(names.size())}).weights[s] = 1;
    return groups;
}

std::uint32_t shape_of(const SliderGroup& single) {
    return static_cast<std::uint32_t>(std::ranges::max_element(single.weights) - single.weights.begin());
}

std::vector<Fold> folds_of(const Face& face) {
    const std::vector<std::string> meanings = meanings_of(*face.asset, face.rig, face.hints.aliases);
    std::vector<Fold> folds;
    for (const std::vector<Recipe>& recipes : usual_folds) {
        Fold fold{{"", std::vector<float>(meanings.size())}, {}, true};
        for (const Recipe& recipe : recipes) add_group(recipe, 1, meanings, fold.parts);
        for (const SliderGroup& part : fold.parts)
            for (std::size_t s = 0; s < meanings.size(); ++s) fold.whole.weights[s] += part.weights[s];
        if (!fold.parts.empty()) folds.push_back(std::move(fold));
    }
    for (const SliderGroup& single : single_sliders(face)) {
        const std::string& meaning = meanings[shape_of(single)];
        folds.push_back({single, {single}, false, meaning.ends_with("Left") || meaning.ends_with("Right")});
    }
    return folds;
}

std::vector<SliderGroup> usual_expressions(const Face& face) {
    const std::vector<std::string> meanings = meanings_of(*face.asset, face.rig, face.hints.aliases);
    std::vector<SliderGroup> groups;
    for (const Recipe& emotion : emotions)
        for (const float weight : {0.5F, 1.0F}) add_group(emotion, weight, meanings, groups);
    return groups.empty() ? single_sliders(face) : groups;
}

std::vector<Vec3> positions_under(const Face& face, const SliderGroup& group) {
    std::vector<float> weights = group.weights;
    apply_in_betweens(flat_targets(*face.asset, face.rig), weights);
    return morphed_positions(face.rig, weights);
}

} // namespace morphkit
