#include "io/fbx/shader.hpp"

#include <algorithm>

#include "base/core/text.hpp"

namespace morphkit::fbx {
namespace {

struct SlotKeys {
    MapSlot slot;
    std::vector<std::string_view> keys;
};

const std::array<SlotKeys, 9> slot_keys{{
    {&SourceMaterial::colour_map, {"diffusecolor", "diffuse", "texcolormap", "basecolor", "basecolormap"}},
    {&SourceMaterial::opacity_map,
     {"transparentcolor", "transparencyfactor", "opacity", "cutoutmap", "opacitymap", "alphamap",
      "geometryopacitymap"}},
    {&SourceMaterial::normal_map, {"normalmap", "texnormalmap", "normmap", "geometrynormalmap"}},
    {&SourceMaterial::bump_map, {"bump", "bumpmap", "normalcamera"}},
    {&SourceMaterial::emissive_map,
     {"emissivecolor", "texemissivemap", "emissioncolor", "emitcolormap", "emissioncolormap"}},
    {&SourceMaterial::specular_map, {"specularcolor", "specularfactor", "specularcolormap"}},
    {&SourceMaterial::occlusion_map, {"texaomap", "aomap", "ambientocclusionmap"}},
    {&SourceMaterial::metallic_map, {"texmetallicmap", "metalness", "metalnessmap", "basemetalnessmap"}},
    {&SourceMaterial::roughness_map,
     {"texroughnessmap", "specularroughness", "roughnessmap", "glossinessmap", "specularroughnessmap"}},
}};

std::string key_of_property(std::string_view property) {
    std::string key = lower_case(property.substr(property.rfind('|') + 1));
    std::erase(key, '_');
    return key;
}

double mean_of(Vec3d colour) {
    return (colour.x + colour.y + colour.z) / 3;
}

/// Programs disagree on which of the two transparency properties counts, and "Opacity" is their verdict. Maya
/// leaves the factor at 1 and sets the colour; others set the factor alone.
double classic_opacity(const Object& material) {
    if (material.own_property("Opacity").exists()) return material.number("Opacity");
    const double factor = material.number("TransparencyFactor"),
                 colour = mean_of(material.vector("TransparentColor"));
    return 1 - (colour == 0 && factor < 1 ? factor : colour * factor);
}

} // namespace

Shader::Shader(const Object& material, const Document& document)
    : object_(material),
      is_from_blender_(document.is_from("Blender") ||
                       (document.is_from("morphkit") && material.own_property("Shininess").exists())),
      is_from_max_(document.is_from("3ds Max")) {
    for (const Record& property : material["Properties70"].children)
        if (property.text().find('|') != std::string_view::npos &&
            property.values.size() > first_property_value)
            prefixed_.emplace(key_of_property(property.text()), property.text());
}

std::optional<Vec3d> Shader::find(std::initializer_list<std::string_view> keys) const {
    for (const std::string_view key : keys)
        if (const auto found = prefixed_.find(key); found != prefixed_.end())
            return object_.vector(found->second);
    return std::nullopt;
}

double Shader::number(std::initializer_list<std::string_view> keys, double fallback) const {
    const std::optional<Vec3d> found = find(keys);
    return found ? found->x : fallback;
}

double Shader::colour_weight() const {
    return find({"basecolor"}) ? number({"base", "baseweight"}, 1) : object_.number("DiffuseFactor", 1);
}

double Shader::emission_weight() const {
    if (find({"emissioncolor", "emitcolor", "emissive"}))
        return number({"emission", "emissionweight", "emissiveintensity"}, 1);
    return object_.number("EmissiveFactor", 1);
}

SourceMaterial Shader::classic_values() const {
    SourceMaterial material{.name = object_.name,
                            .colour = object_.vector("DiffuseColor", {0.8, 0.8, 0.8}),
                            .opacity = classic_opacity(object_),
                            .emissive = object_.vector("EmissiveColor")};
    const double shininess = object_.number("ShininessExponent", object_.number("Shininess", 20));
    const bool is_matte =
        lower_case(object_["ShadingModel"].text()) == "lambert" ||
        object_.vector("SpecularColor", {1, 1, 1}) * object_.number("SpecularFactor", 1) == Vec3d{};
    if (is_from_blender_) {
        material.roughness = 1 - std::sqrt(std::max(shininess, 0.0)) / 10;
        material.metallic =
            std::max(object_.own_property("ReflectionFactor").real(first_property_value), 0.0);
    } else if (!is_matte) {
        material.roughness = roughness_of_shininess(shininess);
    }
    return material;
}

SourceMaterial Shader::plain_values() const {
    SourceMaterial material = classic_values();
    material.colour = find({"basecolor"}).value_or(material.colour) * colour_weight();
    material.emissive =
        find({"emissioncolor", "emitcolor", "emissive"}).value_or(material.emissive) * emission_weight();
    material.metallic = number({"metallic", "metalness", "basemetalness"}, material.metallic);
    material.has_gloss_map = number({"roughnessinv", "useglossiness"}, 0) == 1;
    if (const std::optional<Vec3d> stated = find({"roughness", "specularroughness", "glossiness"}))
        material.roughness = material.has_gloss_map ? 1 - stated->x : stated->x;
    // Few engines refract, and a cornea that they drew opaque would hide the iris. So transmission becomes
    // alpha.
    if (const std::optional<Vec3d> transmission =
            find({"transmission", "transparency", "transmissionweight"}))
        material.opacity = 1 - transmission->x * number({"enabletransmission"}, 1);
    if (const std::optional<Vec3d> opacity = find({"opacity", "geometryopacity"}))
        material.opacity *= mean_of(*opacity);

    // 3ds Max's glTF material counts its modes from 1.
    if (const double mode = number({"alphamode"}, 0); mode >= 1 && mode <= 3)
        material.alpha_mode = static_cast<AlphaMode>(static_cast<int>(mode) - 1);
    material.alpha_cutoff = number({"alphacutoff"}, material.alpha_cutoff);
    material.is_double_sided = number({"doublesided"}, 0) != 0;
    return material;
}

bool Shader::ignores(std::string_view property) const {
    const std::string key = key_of_property(property);
    // Stingray links its stock lighting maps to every material.
    if (key.starts_with("texglobal") || key == "texbrdflut") return true;
    return number({key + "on", key.starts_with("tex") ? "use" + key.substr(3) : ""}, 1) == 0;
}

MapSlot Shader::slot_of(std::string_view property) const {
    // Blender passes its metallic and roughness through these two.
    if (is_from_blender_ && property == "ReflectionFactor") return &SourceMaterial::metallic_map;
    if (is_from_blender_ && property == "ShininessExponent") return &SourceMaterial::roughness_map;
    // The Physical material's "emission_map" is a weight, and not this colour.
    if (property == "3dsMax|main|emissionMap") return &SourceMaterial::emissive_map;
    for (const auto& [slot, keys] : slot_keys)
        if (std::ranges::count(keys, key_of_property(property)) > 0) return slot;
    return nullptr;
}

void Shader::adjust_maps(SourceMaterial& material) const {
    if (material.colour_map) material.colour_map->strength = colour_weight();
    // 3ds Max leaves the classic factor at zero under a self-illumination map.
    if (material.emissive_map && (emission_weight() > 0 || !is_from_max_ || find({"basecolor"})))
        material.emissive_map->strength = emission_weight();
    if (material.occlusion_map) material.occlusion_map->strength = number({"ambientocclusion"}, 1);
    if (material.normal_map)
        material.normal_map->strength =
            number({"normal", "bumpmapamt"}, is_from_blender_ ? object_.number("BumpFactor", 1) : 1);
    if (!object_.own_property("Maya|uv_scale").exists()) return;
    const auto pair = [&](std::string_view name) {
        const Record& property = object_.own_property(name);
        return Vec3d{property.real(first_property_value), property.real(first_property_value + 1)};
    };
    for (const MapSlot slot : map_slots)
        if (std::optional<SourceTexture>& map = material.*slot)
            place_texture(*map, pair("Maya|uv_offset"), pair("Maya|uv_scale"), 0);
}

} // namespace morphkit::fbx
