#include "ops/animate/compound_curves.hpp"

#include <algorithm>

#include "base/core/text.hpp"
#include "model/rig/take.hpp"
#include "model/vrm/avatar.hpp"

namespace morphkit {
namespace {

using ShapePair = std::array<std::string_view, 2>;
constexpr ShapePair both_blinks{"eyeBlinkLeft", "eyeBlinkRight"};

/// Those of Audio2Face's older 46.
constexpr std::pair<std::string_view, ShapePair> compounds[] = {
    {"eyeslookleft", {"eyeLookOutLeft", "eyeLookInRight"}},
    {"eyeslookright", {"eyeLookInLeft", "eyeLookOutRight"}},
    {"eyeslookup", {"eyeLookUpLeft", "eyeLookUpRight"}},
    {"eyeslookdown", {"eyeLookDownLeft", "eyeLookDownRight"}},
    {"jawdropliptowards", {"jawOpen", "mouthClose"}},
    {"lippressor", {"mouthPressLeft", "mouthPressRight"}},
    {"lipsuck", {"mouthRollUpper", "mouthRollLower"}}};

const ShapePair* shapes_in(const std::string& curve) {
    for (const auto& [name, pair] : compounds)
        if (name == lower_case(curve)) return &pair;
    return closes_both_eyes(curve) ? &both_blinks : nullptr;
}

} // namespace

void translate_compound_curves(const Asset& asset, const FaceShapes& shapes, Take& take,
                               std::set<std::string>& used) {
    std::set<std::string> own_names;
    std::string own_blink;
    for (const Mesh& mesh : asset.meshes)
        for (const Target& target : mesh.targets) {
            own_names.insert(lower_case(target.name));
            if (own_blink.empty() && closes_both_eyes(target.name)) own_blink = target.name;
        }
    if (const std::optional<VrmAvatar> avatar = vrm_avatar(asset); avatar && avatar->find("blink") != nullptr)
        own_names.insert(own_blink = "blink");
    const Take given{.curves = take.curves};
    for (const Curve& curve : given.curves) {
        const ShapePair* pair = shapes_in(curve.name);
        if (pair == nullptr || own_names.contains(lower_case(curve.name))) continue;
        // A take that has both forms says the same thing twice. The jaw's two curves do add up.
        if (find_curve(given, (*pair)[1]) != nullptr) continue;
        for (const std::string_view shape : *pair) {
            std::vector<float>& values = curve_named(take, shape).values;
            std::ranges::transform(values, curve.values, values.begin(), std::plus{});
            if (!shapes[shape].sources.empty() || (pair == &both_blinks && !own_blink.empty()))
                used.insert(curve.name);
        }
    }
    const Curve *left = find_curve(take, both_blinks[0]), *right = find_curve(take, both_blinks[1]);
    if (own_blink.empty() || left == nullptr || right == nullptr || find_curve(take, own_blink) != nullptr ||
        !shapes[both_blinks[0]].sources.empty())
        return;
    Curve blink{own_blink, left->values};
    // A wink does not shut both eyes.
    for (std::size_t i = 0; i < blink.values.size(); ++i)
        blink.values[i] = std::min(left->values[i], right->values[i]);
    used.insert({left->name, right->name});
    take.curves.push_back(std::move(blink));
}

} // namespace morphkit
