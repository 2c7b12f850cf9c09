#include "ops/animate/metahuman.hpp"

#include <algorithm>
#include <set>

#include "base/core/text.hpp"
#include "model/rig/take.hpp"
#include <boost/algorithm/string/replace.hpp>

namespace morphkit {
namespace {

// Both sets follow FACS, and a control is paired with the shape of the same action unit. A shape takes the
// mean of its controls. "#" is Left or Right in a shape, and L or R in a control, where "%" is the whole
// word.
// clang-format off
constexpr std::pair<std::string_view, std::string_view> metahuman_controls[] = {
    {"eyeBlink#", "eyeBlink#"}, {"eyeWide#", "eyeWiden#"}, {"eyeSquint#", "eyeSquintInner#"}, {"cheekSquint#", "eyeCheekRaise#"},
    {"eyeLookUp#", "eyeLookUp#"}, {"eyeLookDown#", "eyeLookDown#"},
    {"eyeLookOutLeft", "eyeLookLeftL"}, {"eyeLookInLeft", "eyeLookRightL"}, {"eyeLookInRight", "eyeLookLeftR"}, {"eyeLookOutRight", "eyeLookRightR"},
    {"browDown#", "browDown#"}, {"browInnerUp", "browRaiseInL browRaiseInR"}, {"browOuterUp#", "browRaiseOuter#"}, {"noseSneer#", "noseWrinkle#"},
    {"jawOpen", "jawOpen"}, {"jawForward", "jawFwd"}, {"jaw#", "jaw%"}, {"mouth#", "mouth%"},
    {"mouthSmile#", "mouthCornerPull#"}, {"mouthFrown#", "mouthCornerDepress#"}, {"mouthDimple#", "mouthDimple#"}, {"mouthStretch#", "mouthStretch#"},
    {"mouthUpperUp#", "mouthUpperLipRaise#"}, {"mouthLowerDown#", "mouthLowerLipDepress#"}, {"mouthPress#", "mouthPressU# mouthPressD#"},
    {"mouthPucker", "mouthLipsPurseUL mouthLipsPurseUR mouthLipsPurseDL mouthLipsPurseDR"},
    {"mouthFunnel", "mouthFunnelUL mouthFunnelUR mouthFunnelDL mouthFunnelDR"},
    {"mouthClose", "mouthLipsTogetherUL mouthLipsTogetherUR mouthLipsTogetherDL mouthLipsTogetherDR"},
    {"mouthRollUpper", "mouthUpperLipRollInL mouthUpperLipRollInR"}, {"mouthRollLower", "mouthLowerLipRollInL mouthLowerLipRollInR"},
    {"mouthShrugLower", "jawChinRaiseDL jawChinRaiseDR"}, {"mouthShrugUpper", "jawChinRaiseUL jawChinRaiseUR"},
    {"cheekPuff", "mouthCheekBlowL mouthCheekBlowR"}, {"tongueOut", "tongueOut"}};
// clang-format on

} // namespace

std::vector<MetaHumanShape> metahuman_shapes() {
    std::vector<MetaHumanShape> shapes;
    for (const auto& [shape_pattern, control_patterns] : metahuman_controls)
        for (const std::string side : {"Left", "Right"}) {
            MetaHumanShape row{std::string(shape_pattern), std::string(control_patterns)};
            boost::replace_all(row.shape, "#", side);
            boost::replace_all(row.controls, "#", side.substr(0, 1));
            boost::replace_all(row.controls, "%", side);
            if (shapes.empty() || shapes.back().shape != row.shape) shapes.push_back(std::move(row));
        }
    return shapes;
}

void map_metahuman_controls(Take& take) {
    std::set<std::string> used;
    for (const auto& [shape, controls] : metahuman_shapes()) {
        std::vector<float> sum(take.times.size());
        float count = 0;
        for (const std::string_view control : split(controls, ' '))
            if (const Curve* curve = find_curve(take, "CTRL_expressions_" + std::string(control))) {
                std::ranges::transform(sum, curve->values, sum.begin(), std::plus{});
                used.insert(curve->name);
                ++count;
            }
        if (count == 0 || find_curve(take, shape) != nullptr) continue;
        // MetaHuman's lips meet whatever the jaw does. mouthClose undoes as much as jawOpen has opened.
        const std::vector<float> jaw =
            shape == "mouthClose" ? curve_named(take, "jawOpen").values : std::vector<float>(sum.size(), 1);
        for (std::size_t i = 0; i < sum.size(); ++i) sum[i] *= jaw[i] / count;
        take.curves.push_back({shape, std::move(sum)});
    }
    std::erase_if(take.curves, [&](const Curve& curve) { return used.contains(curve.name); });
}

} // namespace morphkit
