#include "model/names/viseme_recipe.hpp"

#include "base/core/text.hpp"
#include "model/names/standard.hpp"

namespace morphkit {
namespace {

// clang-format off
const VisemeRecipe default_recipe{
    {"viseme_sil", {}},
    {"viseme_PP", {{"mouthPress*", 0.3F}, {"mouthRollLower", 0.3F}, {"mouthRollUpper", 0.4F}}},
    {"viseme_FF", {{"mouthRollLower", 0.2F}, {"mouthShrugUpper", 0.3F}, {"mouthUpperUp*", 0.16F}, {"mouthSmile*", 0.11F},
                   {"mouthFunnel", 0.05F}, {"mouthPucker", 0.03F}, {"mouthPress*", 0.07F}, {"mouthDimple*", 0.05F}}},
    {"viseme_TH", {{"jawOpen", 0.2F}, {"tongueOut", 0.4F}, {"mouthUpperUp*", 0.15F}}},
    {"viseme_DD", {{"jawOpen", 0.15F}, {"mouthLowerDown*", 0.25F}, {"mouthUpperUp*", 0.15F}, {"mouthStretch*", 0.1F}}},
    {"viseme_kk", {{"jawOpen", 0.25F}, {"mouthLowerDown*", 0.2F}, {"mouthStretch*", 0.2F}}},
    {"viseme_CH", {{"jawOpen", 0.05F}, {"mouthFunnel", 0.5F}, {"mouthLowerDown*", 0.25F}, {"mouthUpperUp*", 0.25F}}},
    {"viseme_SS", {{"mouthLowerDown*", 0.35F}, {"mouthUpperUp*", 0.2F}, {"mouthStretch*", 0.2F}, {"mouthSmile*", 0.1F}}},
    {"viseme_nn", {{"jawOpen", 0.12F}, {"mouthLowerDown*", 0.2F}, {"mouthUpperUp*", 0.1F}}},
    {"viseme_RR", {{"jawOpen", 0.01F}, {"mouthFunnel", 0.11F}, {"mouthPucker", 0.1F}, {"mouthLowerDown*", 0.5F},
                   {"mouthRollLower", 0.06F}, {"mouthSmile*", 0.1F}}},
    {"viseme_aa", {{"jawOpen", 0.5F}, {"mouthLowerDown*", 0.2F}}},
    {"viseme_E",  {{"jawOpen", 0.25F}, {"mouthLowerDown*", 0.3F}, {"mouthStretch*", 0.25F}, {"mouthSmile*", 0.15F}}},
    {"viseme_I",  {{"jawOpen", 0.12F}, {"mouthLowerDown*", 0.3F}, {"mouthUpperUp*", 0.15F}, {"mouthStretch*", 0.2F}, {"mouthSmile*", 0.25F}}},
    {"viseme_O",  {{"jawOpen", 0.35F}, {"mouthFunnel", 0.5F}, {"mouthPucker", 0.3F}}},
    {"viseme_U",  {{"jawOpen", 0.05F}, {"mouthFunnel", 0.4F}, {"mouthPucker", 0.3F}, {"mouthShrugLower", 0.07F}}},
};
// clang-format on

} // namespace

const VisemeRecipe& default_viseme_recipe() {
    static const VisemeRecipe expanded = [] {
        VisemeRecipe recipe;
        for (const auto& [viseme, globs] : default_recipe) {
            std::map<std::string, float>& mix = recipe[viseme];
            for (const auto& [glob, weight] : globs)
                for (const StandardShape& shape : arkit_shapes())
                    if (matches_glob(shape.name, glob)) mix.emplace(shape.name, weight);
        }
        return recipe;
    }();
    return expanded;
}

} // namespace morphkit
