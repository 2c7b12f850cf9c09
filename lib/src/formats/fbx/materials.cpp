#include "formats/fbx/materials.hpp"

#include <algorithm>
#include <array>

#include "core/base64.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "geometry/transform.hpp"

namespace morphkit::fbx {
namespace {

using Map = std::optional<SourceTexture> SourceMaterial::*;

struct Slot {
    Map map;
    /// The last part of a property's name, in lower case: FBX's own, then those of Maya's Stingray and
    /// Standard Surface, and of 3ds Max's Physical and PBR materials.
    std::vector<std::string_view> properties;
};

const std::array<Slot, 8> slots{{
    {&SourceMaterial::colour_map,
     {"diffusecolor", "diffuse", "tex_color_map", "basecolor", "base_color_map"}},
    {&SourceMaterial::opacity_map,
     {"transparentcolor", "transparencyfactor", "opacity", "cutout_map", "opacity_map"}},
    {&SourceMaterial::normal_map, {"normalmap", "tex_normal_map", "normalcamera", "norm_map"}},
    {&SourceMaterial::emissive_map, {"emissivecolor", "tex_emissive_map", "emissioncolor", "emit_color_map"}},
    {&SourceMaterial::specular_map, {"specularcolor", "specularfactor"}},
    {&SourceMaterial::occlusion_map, {"tex_ao_map", "ao_map"}},
    {&SourceMaterial::metallic_map, {"tex_metallic_map", "metalness", "metalness_map"}},
    {&SourceMaterial::roughness_map, {"tex_roughness_map", "specularroughness", "roughness_map"}},
}};

std::string short_name(std::string_view property) {
    return lower_case(property.substr(property.rfind('|') + 1));
}

Map map_of(std::string_view property, bool is_from_blender) {
    // Blender passes its metallic and roughness through these two.
    if (is_from_blender && property == "ReflectionFactor") return &SourceMaterial::metallic_map;
    if (is_from_blender && property == "ShininessExponent") return &SourceMaterial::roughness_map;
    const std::string name = short_name(property);
    for (const Slot& slot : slots)
        if (std::ranges::find(slot.properties, name) != slot.properties.end()) return slot.map;
    return nullptr;
}

/// The values of a physically based shader, which stand beside a rough classic copy, behind a prefix.
void read_vendor_values(const Object& object, SourceMaterial& material) {
    for (const Record& property : object["Properties70"].children) {
        if (property.text().find('|') == std::string_view::npos ||
            property.values.size() <= first_property_value)
            continue;
        const std::string name = short_name(property.text());
        if (name == "base_color" || name == "basecolor") material.colour = object.vector(property.text());
        if (name == "metallic" || name == "metalness") material.metallic = object.number(property.text());
        if (name == "roughness" || name == "specularroughness")
            material.roughness = object.number(property.text());
    }
}

SourceMaterial read_values(const Object& object, bool is_from_blender) {
    SourceMaterial material{.name = object.name};
    material.colour = object.vector("DiffuseColor", {0.8, 0.8, 0.8}) * object.number("DiffuseFactor", 1);
    material.emissive = object.vector("EmissiveColor") * object.number("EmissiveFactor", 1);
    // Programs disagree on which of the two transparency properties counts; "Opacity" is their verdict.
    const double transparency =
        dot(object.vector("TransparentColor"), {1, 1, 1}) / 3 * object.number("TransparencyFactor");
    material.opacity = object.own_property("Opacity").exists() ? object.number("Opacity") : 1 - transparency;

    const double shininess = object.number("ShininessExponent", object.number("Shininess", 20));
    const bool is_matte =
        lower_case(object["ShadingModel"].text()) == "lambert" ||
        object.vector("SpecularColor", {1, 1, 1}) * object.number("SpecularFactor", 1) == Vec3d{};
    if (is_from_blender) {
        material.roughness = 1 - std::sqrt(std::max(shininess, 0.0)) / 10;
        material.metallic = object.own_property("ReflectionFactor").real(first_property_value) > 0
                                ? object.number("ReflectionFactor")
                                : 0;
    } else if (!is_matte) {
        material.roughness = roughness_of_shininess(shininess);
    }
    read_vendor_values(object, material);
    return material;
}

std::string_view file_name_in(const Object& object) {
    return object["Filename"].exists() ? object["Filename"].text() : object["FileName"].text();
}

/// The first texture with a file, at or under a layered or procedural one.
const Object* first_bitmap(const Object& texture, int levels_left = 4) {
    if (texture.kind != "Texture" && texture.kind != "LayeredTexture") return nullptr;
    if (!file_name_in(texture).empty() || !texture["RelativeFilename"].text().empty() ||
        texture.first_member("Video") != nullptr)
        return &texture;
    constexpr std::size_t most_inputs = 16;
    for (std::size_t i = 0; levels_left > 0 && i < std::min(texture.members.size(), most_inputs); ++i)
        if (const Object* found = first_bitmap(*texture.members[i].object, levels_left - 1)) return found;
    return nullptr;
}

} // namespace

ByteView MaterialReader::content_of(const Object& video) {
    const auto has_content = [](const Object& object) {
        return std::ranges::any_of(object["Content"].values,
                                   [](const Value& part) { return !part.data.empty(); });
    };
    // A file that several textures use is embedded with only one of them.
    const Object* holder = &video;
    for (const Object& other : document_.objects())
        if (!has_content(*holder) && other.kind == "Video" && !file_name_in(video).empty() &&
            file_name_in(other) == file_name_in(video))
            holder = &other;
    if (!has_content(*holder)) return {};
    if (document_.is_binary()) return bytes_of((*holder)["Content"].text());
    Bytes& bytes = unpacked_.emplace_back();
    for (const Value& part : (*holder)["Content"].values) {
        document_.budget().take(part.data.size(), 1);
        const Bytes piece = decode_base64(part.data);
        bytes.insert(bytes.end(), piece.begin(), piece.end());
    }
    return bytes;
}

std::optional<SourceTexture> MaterialReader::read_texture(const Object& object,
                                                          std::span<const std::string_view> uv_sets) {
    SourceTexture texture;
    const Object* video = object.first_member("Video");
    for (const Object* source : {&object, video}) {
        if (source == nullptr) continue;
        for (const std::string_view path : {(*source)["RelativeFilename"].text(), file_name_in(*source)})
            if (!path.empty() && path != ".") texture.paths.push_back(document_.decoded(path));
    }
    if (video != nullptr) texture.embedded = content_of(*video);
    if (texture.paths.empty() && texture.embedded.empty()) return std::nullopt;

    const auto uv_set = std::ranges::find(uv_sets, object.property("UVSet").text(first_property_value));
    if (uv_set != uv_sets.end()) texture.uv_set = static_cast<int>(uv_set - uv_sets.begin());
    texture.clamps = {object.number("WrapModeU") == 1, object.number("WrapModeV") == 1};
    // FBX scales, turns and shifts with v running up; both ends of that are flipped here.
    const Vec3d shift = object.vector("Translation"), scale = object.vector("Scaling", {1, 1, 1});
    texture.rotation = object.vector("Rotation").z / degrees_per_radian;
    texture.scale = {scale.x, scale.y};
    texture.offset = {shift.x - scale.y * std::sin(texture.rotation),
                      1 - shift.y - scale.y * std::cos(texture.rotation)};
    return texture;
}

int MaterialReader::index_of(const Object& object, std::span<const std::string_view> uv_sets,
                             std::vector<Note>& notes) {
    const auto known = std::ranges::find(objects_, &object);
    if (known != objects_.end()) return static_cast<int>(known - objects_.begin());

    SourceMaterial material = read_values(object, document_.is_from_blender());
    std::vector<std::string> lost;
    for (const auto& [member, property] : object.members) {
        if (member->kind != "Texture" && member->kind != "LayeredTexture") continue;
        const Map map = map_of(property, document_.is_from_blender());
        const Object* bitmap = first_bitmap(*member);
        const std::string name = printable(document_.decoded(property));
        // Stingray links its stock lighting maps to every material.
        if (short_name(property).starts_with("tex_global_") || short_name(property) == "tex_brdf_lut")
            continue;
        if (map == nullptr || bitmap == nullptr)
            lost.push_back(bitmap == nullptr ? name + " (procedural)" : name);
        else if (bitmap != member && member->members.size() > 1)
            lost.push_back(name + " (all layers but one)");
        if (map != nullptr && bitmap != nullptr && !(material.*map))
            material.*map = read_texture(*bitmap, uv_sets);
    }
    if (!lost.empty())
        notes.push_back({Note::Kind::loss, "material/texture",
                         fmt::format("material \"{}\": glTF has no place for the texture on {}",
                                     printable(object.name), joined(lost))});
    objects_.push_back(&object);
    materials_.push_back(std::move(material));
    return static_cast<int>(objects_.size() - 1);
}

int MaterialReader::index_of_plain() {
    const auto index = static_cast<std::size_t>(std::ranges::find(objects_, nullptr) - objects_.begin());
    if (index == objects_.size()) {
        objects_.push_back(nullptr);
        materials_.push_back({.name = "Default", .colour = {0.8, 0.8, 0.8}});
    }
    return static_cast<int>(index);
}

} // namespace morphkit::fbx
