#include "model/vrm/avatar.hpp"

#include <algorithm>

#include "base/core/json.hpp"
#include "base/core/text.hpp"

namespace morphkit {
namespace {

const std::map<std::string_view, std::optional<PresetGroup>> vrm_presets{{"aa", PresetGroup::mouth},
                                                                         {"ih", PresetGroup::mouth},
                                                                         {"ou", PresetGroup::mouth},
                                                                         {"ee", PresetGroup::mouth},
                                                                         {"oh", PresetGroup::mouth},
                                                                         {"blink", PresetGroup::blink},
                                                                         {"blinkLeft", PresetGroup::blink},
                                                                         {"blinkRight", PresetGroup::blink},
                                                                         {"lookUp", PresetGroup::look},
                                                                         {"lookDown", PresetGroup::look},
                                                                         {"lookLeft", PresetGroup::look},
                                                                         {"lookRight", PresetGroup::look},
                                                                         {"happy", {}},
                                                                         {"angry", {}},
                                                                         {"sad", {}},
                                                                         {"relaxed", {}},
                                                                         {"surprised", {}},
                                                                         {"neutral", {}}};

/// In the order of `vrm_expressions`.
std::vector<const Json*> expression_objects(const Json& extensions) {
    std::vector<const Json*> objects;
    const Json& kinds = member(member(extensions, "VRMC_vrm"), "expressions");
    for (const Json* list :
         {&member(member(member(extensions, "VRM"), "blendShapeMaster"), "blendShapeGroups"),
          &member(kinds, "preset"), &member(kinds, "custom")})
        for (const Json& object : *list) objects.push_back(&object);
    return objects;
}

PlayedExpression played_expression(const Asset& asset, VrmExpression expression, const Json& object) {
    std::erase_if(expression.binds, [&](const VrmBind& bind) {
        return bind.mesh == none || bind.target == none || bind.weight <= 0 ||
               bind.target >= std::ssize(asset.meshes[bind.mesh].targets);
    });
    for (VrmBind& bind : expression.binds) bind.weight = std::min(bind.weight, 1.0F);
    PlayedExpression played{std::move(expression), member(object, "isBinary") == true};
    for (const char* key : {"materialValues", "materialColorBinds", "textureTransformBinds"})
        played.binds_material = played.binds_material || !member(object, key).empty();
    const std::array keys{"overrideBlink", "overrideLookAt", "overrideMouth"};
    for (std::size_t group = 0; group < keys.size(); ++group) {
        const Json& kind = member(object, keys[group]);
        played.overrides[group] = kind == "block"   ? Override::block
                                  : kind == "blend" ? Override::blend
                                                    : Override::leave;
    }
    return played;
}

Humanoid listed_humanoid(const Asset& asset, const Json& bones) {
    Humanoid humanoid;
    for (const auto& item : bones.items()) {
        const Json &old_name = member(item.value(), "bone"), &node = member(item.value(), "node");
        std::string name = old_name.is_string() ? old_name.get<std::string>() : item.key();
        // Version 0.x counts a thumb's joints as it does a finger's.
        if (const std::size_t thumb = name.find("Thumb"); bones.is_array() && thumb != std::string::npos)
            name = name.substr(0, thumb) + (name.ends_with("Proximal")       ? "ThumbMetacarpal"
                                            : name.ends_with("Intermediate") ? "ThumbProximal"
                                                                             : "ThumbDistal");
        if (find_human_bone(name) != nullptr && node.is_number_unsigned() && node < asset.nodes.size())
            humanoid[name] = node;
    }
    return humanoid;
}

LookAt listed_look_at(const Json& object, bool is_version_0) {
    LookAt look_at{member(object, "type") != "expression" &&
                   member(object, "lookAtTypeName") != "BlendShape"};
    const auto range = [&](const std::string& way) {
        const Json& map = member(object, (is_version_0 ? "lookAt" : "rangeMap") + way);
        const Json &input = member(map, is_version_0 ? "xRange" : "inputMaxValue"),
                   &output = member(map, is_version_0 ? "yRange" : "outputScale");
        constexpr float least_input_deg = 0.01F, usual_turn_deg = 10;
        return RangeMap{
            std::max(static_cast<float>(number_or(input, RangeMap{}.most_input_deg)), least_input_deg),
            static_cast<float>(number_or(output, look_at.turns_bones ? usual_turn_deg : 1))};
    };
    return {look_at.turns_bones, range("HorizontalInner"), range("HorizontalOuter"), range("VerticalDown"),
            range("VerticalUp")};
}

} // namespace

float RangeMap::operator()(float degrees) const {
    return most_output * std::clamp(degrees / most_input_deg, 0.0F, 1.0F);
}

const PlayedExpression* VrmAvatar::find(std::string_view key) const {
    const auto found = std::ranges::find_if(expressions, [&](const PlayedExpression& expression) {
        return expression.is_bound() && lower_case(expression.key()) == lower_case(key);
    });
    return found == expressions.end() ? nullptr : &*found;
}

std::optional<VrmAvatar> vrm_avatar(const Asset& asset) {
    if (!is_vrm(asset)) return std::nullopt;
    VrmAvatar avatar{is_vrm_0(asset)};
    const Json root = parse_kept(asset.kept), &extensions = member(root, "extensions"),
               &vrm = member(extensions, avatar.is_version_0 ? "VRM" : "VRMC_vrm");
    const std::vector<const Json*> objects = expression_objects(extensions);
    for (VrmExpression& expression : vrm_expressions(asset))
        avatar.expressions.push_back(
            played_expression(asset, std::move(expression), *objects.at(avatar.expressions.size())));
    avatar.humanoid = listed_humanoid(asset, member(member(vrm, "humanoid"), "humanBones"));
    const Json& listed = member(vrm, avatar.is_version_0 ? "firstPerson" : "lookAt");
    const LookAt look_at = listed_look_at(listed, avatar.is_version_0);
    const bool has_presets = std::ranges::any_of(avatar.expressions, [](const PlayedExpression& expression) {
        return expression.is_bound() && group_of_preset(expression.key()) == PresetGroup::look;
    });
    const bool has_eyes = avatar.humanoid.contains("leftEye") || avatar.humanoid.contains("rightEye");
    if (listed.is_object() && (look_at.turns_bones ? has_eyes : has_presets)) avatar.look_at = look_at;
    return avatar;
}

bool is_vrm_preset(std::string_view name) {
    return vrm_presets.contains(name);
}

std::optional<PresetGroup> group_of_preset(std::string_view name) {
    return is_vrm_preset(name) ? vrm_presets.at(name) : std::nullopt;
}

} // namespace morphkit
