#include "formats/materials/materials.hpp"

#include <algorithm>

#include "core/json.hpp"
#include "formats/materials/image_store.hpp"
#include "rig/shapes.hpp"

namespace morphkit {
namespace {

constexpr int clamp_to_edge = 33071, repeat = 10497;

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
    const Json sampler{{"wrapS", texture->clamps[0] ? clamp_to_edge : repeat},
                       {"wrapT", texture->clamps[1] ? clamp_to_edge : repeat}};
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

void set_colour_and_alpha(Json& material, const SourceMaterial& source, ImageStore& images, Json& root) {
    Json& pbr = material["pbrMetallicRoughness"];
    const int colour = images.source_of(source.colour_map), opacity = images.source_of(source.opacity_map);
    const int image = images.image_with_opacity(colour, opacity);
    const bool has_map = set_texture(pbr, "baseColorTexture", image,
                                     colour != none ? source.colour_map : source.opacity_map, root);
    const double plain_opacity = source.opacity_map ? 1 : source.opacity;
    pbr["baseColorFactor"] = factors(has_map && colour != none ? Vec3d{1, 1, 1} : source.colour);
    pbr["baseColorFactor"].push_back(factor(plain_opacity));

    // Blending a solid head would sort its triangles wrongly, so a link to a map without alpha is not enough.
    AlphaUse use = images.alpha_use(colour);
    if (plain_opacity < 1 ||
        (source.opacity_map && (opacity == none || opacity != colour || use != AlphaUse::opaque)))
        use = AlphaUse::blended;
    if (use == AlphaUse::opaque) return;
    material["alphaMode"] = use == AlphaUse::blended ? "BLEND" : "MASK";
    material["doubleSided"] = true; // Hair and lashes are single cards.
}

Json material_json(const SourceMaterial& source, ImageStore& images, Json& root) {
    Json material = Json::object();
    set_colour_and_alpha(material, source, images, root);

    Json& pbr = material["pbrMetallicRoughness"];
    const int roughness = images.source_of(source.roughness_map),
              metallic = images.source_of(source.metallic_map);
    const bool has_map =
        set_texture(pbr, "metallicRoughnessTexture", images.image_of_metal(roughness, metallic),
                    roughness != none ? source.roughness_map : source.metallic_map, root);
    pbr["roughnessFactor"] = factor(has_map && roughness != none ? 1 : source.roughness);
    pbr["metallicFactor"] = factor(has_map && metallic != none ? 1 : source.metallic);

    const auto set_plain = [&](const char* slot, const std::optional<SourceTexture>& texture) {
        return set_texture(material, slot, images.image_of(images.source_of(texture)), texture, root);
    };
    Json specular;
    if (set_texture(specular, "specularColorTexture", images.image_of(images.source_of(source.specular_map)),
                    source.specular_map, root)) {
        material["extensions"]["KHR_materials_specular"] = specular;
        index_in(root["extensionsUsed"], "KHR_materials_specular");
    }
    set_plain("normalTexture", source.normal_map);
    set_plain("occlusionTexture", source.occlusion_map);
    if (set_plain("emissiveTexture", source.emissive_map))
        material["emissiveFactor"] = factors({1, 1, 1});
    else if (source.emissive != Vec3d{} && !source.emissive_map)
        material["emissiveFactor"] = factors(source.emissive);
    return material;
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
            for (const auto* map : {&m.colour_map, &m.opacity_map, &m.normal_map, &m.emissive_map,
                                    &m.occlusion_map, &m.metallic_map, &m.roughness_map, &m.specular_map})
                if (*map) last_set = std::max(last_set, (*map)->uv_set);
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

void add_materials(std::span<const SourceMaterial> materials, const fs::path& model,
                   const ReadOptions& options, Loaded& loaded) {
    ImageStore images(model, options, loaded);
    Json root = parse_kept(loaded.asset.kept);
    for (const SourceMaterial& source : materials)
        loaded.asset.materials.push_back({source.name, dump_kept(material_json(source, images, root))});
    loaded.asset.kept = dump_kept(root);
    supply_uv_sets(loaded.asset, materials);
}

} // namespace morphkit
