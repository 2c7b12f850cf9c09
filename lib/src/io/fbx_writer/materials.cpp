// Materials become Phong, the one kind that every importer reads.
#include <fmt/format.h>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/fbx_writer/scene.hpp"
#include "io/images/image_info.hpp"
#include "io/materials/materials.hpp"
#include "io/materials/portable.hpp"
#include "io/materials/texture_files.hpp"
#include "io/materials/texture_uses.hpp"
#include "io/write_mesh.hpp"

namespace morphkit::fbx_writer {
namespace {

/// With no content it is a link to the file.
Id add_video(Document& document, const std::string& file, const Bytes& content) {
    const auto [id, video] =
        document.add("Video", fs::path(file_name_of(file)).stem().string(), "Video", "Clip");
    video.add("Type", "Clip");
    video.property("Path", "KString", "XRefUrl", "", file);
    video.add("UseMipMap", 0);
    video.add("Filename", file);
    video.add("RelativeFilename", file);
    if (!content.empty()) video.add("Content", content);
    return id;
}

/// Zero if the image cannot be carried.
std::pair<Id, std::string> add_image(Document& document, int index) {
    const Image& image = document.asset.images[index];
    if (const Json uri = member(parse_kept(image.kept), "uri"); uri.is_string())
        return {add_video(document, uri, {}), uri};
    const Bytes content = portable_image(image);
    if (content.empty()) return {};
    const std::string stem =
        safe_file_name(fs::path(image.name.empty() ? "image" : image.name).stem().string());
    const char* extension =
        image_info(content).value_or(ImageInfo{}).mime_type == "image/png" ? "png" : "jpg";
    std::string name = fmt::format("{}.{}", stem, extension);
    if (std::ranges::any_of(document.videos, [&](const auto& other) {
            return lower_case(other.second.second) == lower_case(name);
        }))
        name = fmt::format("{}_{}.{}", stem, index, extension);
    return {add_video(document, name, content), name};
}

Id add_texture(Document& document, Id video_id, const std::string& file, const TextureUse& use,
               std::span<const std::string> uv_sets) {
    const auto [id, texture] = document.add("Texture", file_name_of(file), "Texture", "");
    texture.add("Type", "TextureVideoClip");
    texture.add("Version", 202);
    if (use.uv_set < std::ssize(uv_sets)) texture.property("UVSet", "KString", "", "", uv_sets[use.uv_set]);
    texture.property("UseMaterial", "bool", "", "", 1);
    texture.property("WrapModeU", "enum", "", "", use.wrap[0] == Wrap::clamp ? 1 : 0);
    texture.property("WrapModeV", "enum", "", "", use.wrap[1] == Wrap::clamp ? 1 : 0);
    // FBX's v runs up the image, and glTF's down.
    texture.vector_property("Translation", "Vector",
                            {use.offset[0] + use.scale[1] * std::sin(use.rotation),
                             1 - use.offset[1] - use.scale[1] * std::cos(use.rotation), 0});
    texture.vector_property("Rotation", "Vector", {0, 0, use.rotation * degrees_per_radian});
    texture.vector_property("Scaling", "Vector", {use.scale[0], use.scale[1], 1});
    texture.add("FileName", file);
    texture.add("RelativeFilename", file);
    document.connect(video_id, id);
    return id;
}

void add_textures(Document& document, int index, Id material, std::span<const std::string> uv_sets,
                  std::vector<std::string>& lost) {
    const Json json = parse_kept(document.asset.materials[index].kept);
    std::map<std::string, bool> is_carried;
    for (const TextureUse& use : texture_uses(document.asset)) {
        if (use.material != index || is_carried[use.slot]) continue;
        const char* property = use.role == ImageRole::base_colour           ? "DiffuseColor"
                               : use.role == ImageRole::normal              ? "NormalMap"
                               : use.role == ImageRole::emissive            ? "EmissiveColor"
                               : use.slot.ends_with("specularColorTexture") ? "SpecularColor"
                                                                            : nullptr;
        if (property == nullptr) continue;
        if (!document.videos.contains(use.image))
            document.videos.emplace(use.image, add_image(document, use.image));
        const auto& [video, file] = document.videos[use.image];
        if (video == 0) continue;
        const Id texture = add_texture(document, video, file, use, uv_sets);
        if (std::ranges::count(use.wrap, Wrap::mirror) > 0)
            lost.push_back(fmt::format("the mirrored repeat of {}", file));
        if (const Vec3d glow = colour_at(json, "/emissiveFactor", 0);
            use.role == ImageRole::emissive && glow != Vec3d{glow.x, glow.x, glow.x})
            lost.emplace_back("the tint of its emissive texture");
        is_carried[use.slot] = true;
        document.connect(texture, material, property);
        if (use.role != ImageRole::base_colour) continue;
        if (member(json, "alphaMode") == "BLEND" || member(json, "alphaMode") == "MASK")
            document.connect(texture, material, "TransparentColor");
        if (colour_at(json, "/pbrMetallicRoughness/baseColorFactor", 1) != Vec3d{1, 1, 1})
            lost.emplace_back("the tint of its texture");
    }
    for (const auto& [slot, was_carried] : is_carried)
        if (!was_carried) lost.push_back(slot.substr(slot.rfind('/') + 1));
    const Json& missing = member(member(member(json, "extras"), "morphkit"), "missingTextures");
    for (const char* property : map_properties)
        if (const Json& file = member(missing, property); file.is_string())
            document.connect(add_texture(document, add_video(document, file, {}), file, {}, uv_sets),
                             material, property);
}

} // namespace

Id material_id(Document& document, int index, std::span<const std::string> uv_sets) {
    if (document.materials.contains(index)) return document.materials[index];
    const Material plain{"Default", R"({"pbrMetallicRoughness":{"metallicFactor":0}})"},
        &source = index == none ? plain : document.asset.materials[index];
    const Json json = parse_kept(source.kept);
    const auto [id, material] = document.add(
        "Material", source.name.empty() ? fmt::format("material{}", index) : source.name, "Material", "");
    constexpr double dielectric_specular = 0.2;
    // Blender, Assimp and ufbx all take the roughness for 1 - sqrt(shininess) / 10.
    const double shininess =
        std::pow(10 * (1 - number_at(json, "/pbrMetallicRoughness/roughnessFactor", 1)), 2);
    // A texture takes the colour's place, so the factor must hold the brightness.
    const Vec3d glow = colour_at(json, "/emissiveFactor", 0);
    const double brightness = std::max({glow.x, glow.y, glow.z}),
                 strength =
                     number_at(json, "/extensions/KHR_materials_emissive_strength/emissiveStrength", 1);
    // Without its texture, a factor of one would make all of the surface metal.
    const double metalness =
        member(member(json, "pbrMetallicRoughness"), "metallicRoughnessTexture").is_null()
            ? number_at(json, "/pbrMetallicRoughness/metallicFactor", 1)
            : 0;
    const double opacity = member(json, "alphaMode") == "BLEND"
                               ? number_at(json, "/pbrMetallicRoughness/baseColorFactor/3", 1)
                               : 1;
    material.add("Version", 102);
    material.add("ShadingModel", "phong");
    material.add("MultiLayer", 0);
    material.vector_property("DiffuseColor", "Color",
                             colour_at(json, "/pbrMetallicRoughness/baseColorFactor", 1));
    material.vector_property("EmissiveColor", "Color", brightness > 0 ? glow / brightness : glow);
    material.vector_property("SpecularColor", "Color", Vec3d{1, 1, 1} * dielectric_specular);
    material.vector_property("TransparentColor", "Color", Vec3d{1, 1, 1} * (opacity < 1 ? 1.0 : 0.0));
    for (const auto& [name, value] : {std::pair("DiffuseFactor", 1.0),
                                      {"EmissiveFactor", brightness * strength},
                                      {"ReflectionFactor", metalness},
                                      {"TransparencyFactor", 1 - opacity},
                                      {"ShininessExponent", shininess}})
        material.property(name, "Number", "", "A", value);
    for (const auto& [name, value] : {std::pair("Opacity", opacity),
                                      {"Shininess", shininess},
                                      {"BumpFactor", number_at(json, "/normalTexture/scale", 1)}})
        material.property(name, "double", "Number", "", value);
    std::vector<std::string> lost;
    if (member(json, "alphaMode") == "MASK") lost.emplace_back("alphaCutoff");
    if (const Json& extras = member(json, "extras"); extras.size() > extras.count("morphkit"))
        lost.emplace_back("extras");
    if (member(json, "doubleSided") == true) lost.emplace_back("doubleSided");
    if (index != none) add_textures(document, index, id, uv_sets, lost);
    if (!lost.empty())
        note_loss(document.notes, "fbx/material",
                  fmt::format("material \"{}\" becomes Phong, without {}", printable(source.name),
                              printable(joined(lost))));
    return document.materials[index] = id;
}

} // namespace morphkit::fbx_writer
