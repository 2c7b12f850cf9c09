#include "io/materials/materials.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "io/materials/alpha_modes.hpp"
#include "io/materials/image_store.hpp"
#include "io/materials/texture_uses.hpp"
#include "io/materials/udim.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

Json factor(double value) {
    return short_number(static_cast<float>(std::clamp(value, 0.0, 1.0)));
}

Json factors(Vec3d colour) {
    return {factor(colour.x), factor(colour.y), factor(colour.z)};
}

std::size_t index_in(Json& list, const Json& item) {
    if (list.is_null()) list = Json::array();
    const std::size_t index = std::find(list.begin(), list.end(), item) - list.begin();
    if (index == list.size()) list.push_back(item);
    return index;
}

/// Sets `owner[slot]` if there is an image, and returns whether there is.
bool set_texture(Json& owner, const char* slot, int image, const std::optional<SourceTexture>& texture,
                 Json& root) {
    if (image == none || !texture) return false;
    const Json sampler{{"wrapS", texture->clamps[0] ? Wrap::clamp : Wrap::repeat},
                       {"wrapT", texture->clamps[1] ? Wrap::clamp : Wrap::repeat}};
    const Json entry{{"source", image}, {"sampler", index_in(root["samplers"], sampler)}};
    Json& info = owner[slot] = {{"index", index_in(root["textures"], entry)}};
    if (texture->uv_set != 0) info["texCoord"] = texture->uv_set;
    const SourceTexture plain;
    if (texture->offset != plain.offset || texture->scale != plain.scale || texture->rotation != 0) {
        info["extensions"]["KHR_texture_transform"] = {
            {"offset", texture->offset}, {"scale", texture->scale}, {"rotation", texture->rotation}};
        index_in(root["extensionsUsed"], "KHR_texture_transform");
    }
    return true;
}

void set_colour(Json& material, const SourceMaterial& source, ImageStore& images, Json& root) {
    Json& pbr = material["pbrMetallicRoughness"];
    const int colour = images.source_of(source.colour_map), opacity = images.source_of(source.opacity_map);
    const bool has_map = set_texture(pbr, "baseColorTexture", images.image_with_opacity(colour, opacity),
                                     colour != none ? source.colour_map : source.opacity_map, root);
    pbr["baseColorFactor"] =
        factors(has_map && colour != none && source.colour_map ? Vec3d{1, 1, 1} * source.colour_map->strength
                                                               : source.colour);
    pbr["baseColorFactor"].push_back(factor(source.opacity_map ? 1 : source.opacity));
}

void set_metal(Json& material, const SourceMaterial& source, ImageStore& images, Json& root) {
    Json& pbr = material["pbrMetallicRoughness"];
    const int roughness = images.source_of(source.roughness_map),
              metallic = images.source_of(source.metallic_map);
    // With no metalness to multiply, a roughness map serves as it is.
    const int blue = metallic == none && source.metallic == 0 ? roughness : metallic;
    const bool has_map = set_texture(pbr, "metallicRoughnessTexture",
                                     images.image_of_metal(roughness, blue, source.has_gloss_map),
                                     roughness != none ? source.roughness_map : source.metallic_map, root);
    pbr["roughnessFactor"] = factor(has_map && roughness != none ? 1 : source.roughness);
    pbr["metallicFactor"] = factor(has_map && metallic != none ? 1 : source.metallic);
}

void set_emission(Json& material, Vec3d emission, Json& root) {
    const double strength = std::max({emission.x, emission.y, emission.z});
    if (strength > 0) material["emissiveFactor"] = factors(emission / std::max(strength, 1.0));
    if (strength <= 1) return;
    material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = strength;
    index_in(root["extensionsUsed"], "KHR_materials_emissive_strength");
}

/// A path that leaves the model's folder tells of its maker's machine, so only the file's name is kept of it.
std::string shareable_path(const std::string& path) {
    const bool leaves = path.find_first_of("/\\~") == 0 || path.find(':') != std::string::npos ||
                        path.find("..") != std::string::npos;
    return leaves ? file_name_of(path) : path;
}

Json material_json(const SourceMaterial& source, ImageStore& images, Json& root, std::vector<Note>& notes) {
    Json material = Json::object();
    set_colour(material, source, images, root);
    set_metal(material, source, images, root);
    // Returns the map's strength, if it was set.
    const auto set_in = [&](Json& owner, const char* slot, const std::optional<SourceTexture>& texture) {
        const bool is_set =
            set_texture(owner, slot, images.image_of(images.source_of(texture)), texture, root);
        return is_set && texture ? std::optional(texture->strength) : std::nullopt;
    };
    if (Json specular; set_in(specular, "specularColorTexture", source.specular_map)) {
        material["extensions"]["KHR_materials_specular"] = specular;
        index_in(root["extensionsUsed"], "KHR_materials_specular");
    }
    const int bump = source.normal_map ? none : images.source_of(source.bump_map);
    const bool has_normals = bump != none && images.is_normal_map(bump);
    if (bump != none && !has_normals)
        notes.push_back(
            {Note::Kind::loss, "material/texture",
             fmt::format(
                 "material \"{}\": glTF has no place for a bump map of heights; bake it to a normal map",
                 printable(source.name))});
    if (const double scale =
            set_in(material, "normalTexture", has_normals ? source.bump_map : source.normal_map).value_or(1);
        scale != 1)
        material["normalTexture"]["scale"] = short_number(static_cast<float>(scale));
    if (const double strength = set_in(material, "occlusionTexture", source.occlusion_map).value_or(1);
        strength != 1)
        material["occlusionTexture"]["strength"] = factor(strength);
    // The plain colour beside a missing map is often white, and would light the whole surface.
    const double glow = set_in(material, "emissiveTexture", source.emissive_map).value_or(0);
    set_emission(material, source.emissive_map ? Vec3d{glow, glow, glow} : source.emissive, root);
    for (std::size_t slot = 0; slot < map_slots.size(); ++slot)
        if (const auto& map = source.*map_slots[slot];
            map && !map->paths.empty() && images.source_of(map) == none)
            material["extras"]["morphkit"]["missingTextures"][map_properties[slot]] =
                shareable_path(map->paths[0]);
    if (!source.unplaced_maps.empty())
        notes.push_back({Note::Kind::loss, "material/texture",
                         fmt::format("material \"{}\": glTF has no place for the texture on {}",
                                     printable(source.name), printable(joined(source.unplaced_maps)))});
    return material;
}

/// glTF multiplies a texture by the vertex colours, and modelling programs do not. Dark ones over a texture
/// are a mask for some shader, and would blacken the surface, so they get a name that loaders leave alone.
void set_aside_colour_masks(Mesh& mesh, std::span<const SourceMaterial> materials, std::vector<Note>& notes) {
    constexpr double darkest_tint = 0.4;
    Vec3d sum;
    double count = 0;
    for (const Primitive& primitive : mesh.primitives) {
        const Attribute* colours =
            find_attribute(mesh.vertex_sets[primitive.vertex_set].attributes, "COLOR_0");
        if (colours == nullptr || primitive.material == none || !materials[primitive.material].colour_map)
            continue;
        for (std::size_t at = 0; at < colours->values.size(); at += colours->width, ++count)
            sum += {colours->values[at], colours->values[at + 1], colours->values[at + 2]};
    }
    if (std::min({sum.x, sum.y, sum.z}) >= darkest_tint * count) return;
    for (VertexSet& set : mesh.vertex_sets)
        for (Attribute& attribute : set.attributes)
            if (attribute.semantic.starts_with("COLOR_")) attribute.semantic.insert(0, 1, '_');
    notes.push_back({Note::Kind::warning, "material/vertex-colours",
                     fmt::format("mesh \"{}\": its vertex colours would darken its texture, so they are kept "
                                 "as _COLOR_0 and not drawn",
                                 printable(mesh.name))});
}

/// glTF requires the UV set that a material reads. Where there is none, other programs read zeros.
void supply_uv_sets(Asset& asset, std::span<const SourceMaterial> materials) {
    for (Mesh& mesh : asset.meshes)
        for (const Primitive& primitive : mesh.primitives) {
            if (primitive.material == none ||
                asset.materials[primitive.material].kept.find("Texture\"") == std::string::npos)
                continue;
            const SourceMaterial& m = materials[primitive.material];
            int last_set = 0;
            for (const MapSlot slot : map_slots)
                if (const std::optional<SourceTexture>& map = m.*slot)
                    last_set = std::max(last_set, map->uv_set);
            VertexSet& set = mesh.vertex_sets[primitive.vertex_set];
            for (int uv_set = 0; uv_set <= last_set; ++uv_set) {
                const std::string semantic = "TEXCOORD_" + std::to_string(uv_set);
                if (find_attribute(set.attributes, semantic) != nullptr) continue;
                const Attribute* first = find_attribute(set.attributes, "TEXCOORD_0");
                set.attributes.push_back(
                    {semantic, 2,
                     first != nullptr ? first->values : std::vector<float>(2 * set.positions.size())});
            }
        }
}

} // namespace

double roughness_of_shininess(double exponent) {
    return std::pow(2 / (std::max(exponent, 0.0) + 2), 0.25);
}

void place_texture(SourceTexture& texture, Vec3d shift, Vec3d scale, double radians) {
    texture.rotation = radians;
    texture.scale = {scale.x, scale.y};
    texture.offset = {shift.x - scale.y * std::sin(radians), 1 - shift.y - scale.y * std::cos(radians)};
}

void add_materials(std::vector<SourceMaterial> materials, const fs::path& model, const ReadOptions& options,
                   Loaded& loaded) {
    TextureFiles files(model, options, loaded.sought);
    split_udim_tiles(materials, files, loaded);
    ImageStore images(files, options, loaded);
    Json root = parse_kept(loaded.asset.kept);
    for (const SourceMaterial& source : materials)
        loaded.asset.materials.push_back(
            {source.name, dump_kept(material_json(source, images, root, loaded.notes))});
    loaded.asset.kept = dump_kept(root);
    supply_uv_sets(loaded.asset, materials);
    assign_image_roles(loaded.asset);
    choose_alpha_modes(materials, options.convert_images, loaded);
    for (Mesh& mesh : loaded.asset.meshes) set_aside_colour_masks(mesh, materials, loaded.notes);
}

} // namespace morphkit
