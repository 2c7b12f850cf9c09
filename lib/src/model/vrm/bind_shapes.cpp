#include "model/vrm/bind_shapes.hpp"

#include <algorithm>

#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "model/names/expressions.hpp"
#include "model/names/profiles.hpp"
#include "model/vrm/avatar.hpp"

namespace morphkit {
namespace {

const std::map<std::string, std::string> vowel_presets{
    {"viseme_aa", "aa"}, {"viseme_I", "ih"}, {"viseme_U", "ou"}, {"viseme_E", "ee"}, {"viseme_O", "oh"}};

// The emotions leave the lids and the jaw nearly alone, so that blinks and speech can play over them.
// clang-format off
const std::vector<Expression> preset_mixes{
    {"blink", {{"eyeBlink*", 1}}},
    {"blinkLeft", {{"eyeBlinkLeft", 1}}},
    {"blinkRight", {{"eyeBlinkRight", 1}}},
    {"lookLeft", {{"eyeLookOutLeft", 1}, {"eyeLookInRight", 1}}},
    {"lookRight", {{"eyeLookInLeft", 1}, {"eyeLookOutRight", 1}}},
    {"lookUp", {{"eyeLookUp*", 1}}},
    {"lookDown", {{"eyeLookDown*", 1}}},
    {"happy", {{"mouthSmile*", 0.7F}, {"cheekSquint*", 0.5F}, {"eyeSquint*", 0.3F}, {"mouthDimple*", 0.2F}}},
    {"angry", {{"browDown*", 1}, {"noseSneer*", 0.5F}, {"eyeSquint*", 0.4F}, {"mouthFrown*", 0.4F}, {"mouthPress*", 0.3F}}},
    {"sad", {{"browInnerUp", 1}, {"mouthFrown*", 0.8F}, {"mouthShrugLower", 0.3F}}},
    {"relaxed", {{"mouthSmile*", 0.4F}, {"eyeSquint*", 0.3F}, {"browInnerUp", 0.2F}}},
    {"surprised", {{"browInnerUp", 0.8F}, {"browOuterUp*", 0.9F}, {"eyeWide*", 0.8F}, {"jawOpen", 0.25F}}}};
// clang-format on

void add_binds(const FaceShape& shape, float weight, std::vector<VrmBind>& binds) {
    for (const ShapeSource& source : shape.sources) {
        const auto same = std::ranges::find_if(binds, [&](const VrmBind& bind) {
            return bind.mesh == source.mesh && bind.target == source.target;
        });
        VrmBind& bind =
            same != binds.end() ? *same : binds.emplace_back(VrmBind{source.mesh, source.target, 0});
        bind.weight = std::min(bind.weight + weight * source.weight, 1.0F);
    }
}

/// Adds those of `more` that are on meshes which `binds` leaves out. Returns whether there were any.
bool add_other_meshes(std::vector<VrmBind>& binds, std::span<const VrmBind> more) {
    const std::vector<VrmBind> before = binds;
    std::ranges::copy_if(more, std::back_inserter(binds), [&](const VrmBind& bind) {
        return std::ranges::count(before, bind.mesh, &VrmBind::mesh) == 0;
    });
    return binds.size() > before.size();
}

/// On the first target of each mesh whose name passes the test.
template <typename Test>
std::vector<VrmBind> binds_by_name(const Asset& asset, Test passes) {
    std::vector<VrmBind> binds;
    for (int mesh = 0; mesh < std::ssize(asset.meshes); ++mesh) {
        const std::vector<Target>& targets = asset.meshes[mesh].targets;
        const auto found = std::ranges::find_if(targets, passes, &Target::name);
        if (found != targets.end()) binds.push_back({mesh, static_cast<int>(found - targets.begin())});
    }
    return binds;
}

std::map<std::string, std::vector<VrmBind>> preset_binds(const Asset& asset, const FaceShapes& shapes,
                                                         const VisemeRecipe& recipe) {
    std::map<std::string, std::vector<VrmBind>> presets;
    for (const auto& [viseme, preset] : vowel_presets) {
        add_binds(shapes[viseme], 1, presets[preset]);
        if (!presets[preset].empty() || shapes["jawOpen"].sources.empty()) continue;
        for (const auto& [shape, weight] : recipe.at(viseme))
            if (weight > 0) add_binds(shapes[shape], weight, presets[preset]);
    }
    for (const Expression& mix : preset_mixes)
        for (const auto& [glob, weight] : mix.weights)
            for (const StandardShape& shape : arkit_shapes())
                if (matches_glob(shape.name, glob))
                    add_binds(shapes[shape], weight, presets[std::string(mix.name)]);
    // A jaw alone is no surprise.
    if (shapes["browInnerUp"].sources.empty() || is_vrm_0(asset)) presets.erase("surprised");
    if (presets["blink"].empty()) presets["blink"] = binds_by_name(asset, closes_both_eyes);
    return presets;
}

} // namespace

void bind_shapes(Asset& asset, const FaceShapes& shapes, std::span<const std::string> names) {
    const VrmAvatar avatar = vrm_avatar(asset).value_or(VrmAvatar{});
    for (const std::string& name : names) {
        const StandardShape* standard = find_standard(name);
        std::vector<VrmBind> binds;
        if (standard != nullptr)
            add_binds(shapes[*standard], 1, binds);
        else
            binds = binds_by_name(asset, [&](const std::string& target) { return target == name; });
        const std::string key = standard != nullptr && standard->group != ShapeGroup::visemes
                                    ? spelt_as(*standard, Convention::unreal)
                                    : name;
        // A preset such as blinkLeft may be all that says which targets the shape has on some meshes.
        for (PlayedExpression expression : avatar.expressions) {
            const bool is_same = lower_case(expression.key()) == lower_case(key) ||
                                 (standard != nullptr && match_name(expression.key()).shape == standard);
            if (!is_same || !expression.is_bound()) continue;
            add_other_meshes(binds, expression.binds);
            if (add_other_meshes(expression.binds, binds)) set_vrm_expression(asset, expression);
        }
        if (!binds.empty() && avatar.find(key) == nullptr && !vowel_presets.contains(name))
            set_vrm_expression(asset, {key, binds, is_vrm_preset(key) ? key : ""});
    }
}

std::vector<std::string> bind_presets(Asset& asset, const FaceShapes& shapes, const VisemeRecipe& recipe) {
    const VrmAvatar avatar = vrm_avatar(asset).value_or(VrmAvatar{});
    std::vector<std::string> mixed;
    for (auto& [preset, binds] : preset_binds(asset, shapes, recipe)) {
        const bool is_gaze = group_of_preset(preset) == PresetGroup::look;
        if (binds.empty() || avatar.find(preset) != nullptr || (is_gaze && avatar.look_at)) continue;
        const auto unbound = std::ranges::find(avatar.expressions, preset, &PlayedExpression::key);
        set_vrm_expression(asset,
                           {unbound != avatar.expressions.end() ? unbound->name : preset, binds, preset});
        mixed.push_back(preset);
    }
    if (std::ranges::count(mixed, "lookLeft") > 0) set_look_at(asset, false);
    if (std::ranges::count(mixed, "surprised") > 0) {
        // Lids that are wide open would not meet in a blink.
        Json root = parse_kept(asset.kept);
        root["extensions"]["VRMC_vrm"]["expressions"]["preset"]["surprised"]["overrideBlink"] = "blend";
        asset.kept = dump_kept(root);
    }
    return mixed;
}

void set_look_at(Asset& asset, bool turns_bones) {
    const bool is_old = is_vrm_0(asset);
    Json root = parse_kept(asset.kept);
    Json& look_at =
        is_old ? root["extensions"]["VRM"]["firstPerson"] : root["extensions"]["VRMC_vrm"]["lookAt"];
    if (!look_at.is_object()) look_at = Json::object();
    if (is_old)
        look_at["lookAtTypeName"] = turns_bones ? "Bone" : "BlendShape";
    else
        look_at["type"] = turns_bones ? "bone" : "expression";
    for (const std::string way : {"HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"})
        look_at[(is_old ? "lookAt" : "rangeMap") + way] = {
            {is_old ? "xRange" : "inputMaxValue", full_look_deg},
            {is_old ? "yRange" : "outputScale", turns_bones ? full_look_deg : 1}};
    asset.kept = dump_kept(root);
}

} // namespace morphkit
