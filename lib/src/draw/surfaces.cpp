#include "draw/surfaces.hpp"

#include <algorithm>
#include <map>

#include "base/core/json.hpp"
#include "base/core/parallel.hpp"
#include "io/images/decode.hpp"
#include "model/rig/shapes.hpp"
#include "morphkit/error.hpp"

namespace morphkit {
namespace {

std::vector<std::optional<Texture>> decoded_textures(const Asset& asset, std::span<const TextureUse> uses) {
    std::vector<std::optional<Texture>> textures(asset.images.size());
    parallel_for(textures.size(), [&](std::size_t i) {
        if (std::ranges::find(uses, static_cast<int>(i), &TextureUse::image) == uses.end()) return;
        try {
            textures[i].emplace(decode_image(asset.images[i].bytes));
        } catch (const Error&) {
            textures[i].reset(); // Its surface is drawn as clay. `validate` reports the image.
        }
    });
    return textures;
}

SurfaceLook surface_of(const Material& material, const TextureUse* use) {
    const Json json = parse_kept(material.kept);
    const Json &mode = member(json, "alphaMode"), &cutoff = member(json, "alphaCutoff");
    SurfaceLook surface{.factor = base_colour_factor(material),
                        .mode = mode == "BLEND"  ? AlphaMode::blend
                                : mode == "MASK" ? AlphaMode::mask
                                                 : AlphaMode::opaque,
                        .is_double_sided = member(json, "doubleSided") == true,
                        .is_unlit = member(json, "extensions").contains("KHR_materials_unlit")};
    if (cutoff.is_number()) surface.cutoff = cutoff.get<float>();
    if (use != nullptr) {
        surface.image = use->image;
        surface.wrap = use->wrap;
    }
    return surface;
}

/// Exporters write white for a mesh that was never painted.
bool is_painted(const VertexSet& set) {
    constexpr float nearly_white = 0.9F;
    const Attribute* colours = find_attribute(set.attributes, "COLOR_0");
    return colours != nullptr && 10 * std::ranges::count_if(colours->values, [](float level) {
                                     return level < nearly_white;
                                 }) > std::ssize(colours->values);
}

void add_vertices(const VertexSet& set, std::uint32_t first, const Primitive& primitive,
                  const TextureUse* use, Surfaces& surfaces) {
    const Attribute *colours = find_attribute(set.attributes, "COLOR_0"),
                    *uvs = use == nullptr
                               ? nullptr
                               : find_attribute(set.attributes, "TEXCOORD_" + std::to_string(use->uv_set));
    for (const std::size_t v : primitive.indices) {
        Colour& tint = surfaces.tints[first + v] = {{1, 1, 1}};
        for (std::size_t k = 0; colours != nullptr && k < colours->width; ++k)
            (k < 3 ? tint.rgb[k] : tint.opacity) *=
                std::clamp(colours->values[colours->width * v + k], 0.0F, 1.0F);
        if (uvs == nullptr || uvs->width != 2) continue;
        const auto [x, y] = use->transformed(uvs->values[2 * v], uvs->values[2 * v + 1]);
        surfaces.uvs[first + v] = {static_cast<float>(x), static_cast<float>(y)};
    }
}

} // namespace

Colour base_colour_factor(const Material& material) {
    const Json json = parse_kept(material.kept);
    const Json& factor = member(member(json, "pbrMetallicRoughness"), "baseColorFactor");
    const auto channel = [&](std::size_t i) {
        const bool is_given = factor.is_array() && i < factor.size() && factor[i].is_number();
        return is_given ? std::clamp(factor[i].get<float>(), 0.F, 1.F) : 1.F;
    };
    return {{channel(0), channel(1), channel(2)}, channel(3)};
}

Surfaces surfaces_of(const Asset& asset, const FlatRig& rig) {
    std::vector<TextureUse> uses = texture_uses(asset);
    std::erase_if(uses, [&](const TextureUse& use) {
        return use.role != ImageRole::base_colour ||
               std::ranges::find(rig.triangle_materials, use.material) == rig.triangle_materials.end();
    });
    Surfaces surfaces{std::vector<std::optional<SurfaceLook>>(asset.materials.size()),
                      decoded_textures(asset, uses), std::vector<Uv>(rig.positions.size()),
                      std::vector<Colour>(rig.positions.size())};
    std::map<int, const TextureUse*> use_of;
    for (const TextureUse& use : uses)
        if (surfaces.textures[use.image]) use_of.try_emplace(use.material, &use);
    for (const FlatPart& part : rig.parts) {
        const Mesh& mesh = asset.meshes[part.mesh];
        const VertexSet& set = mesh.vertex_sets[part.vertex_set];
        for (const Primitive& primitive : mesh.primitives) {
            if (primitive.vertex_set != part.vertex_set || primitive.material == none) continue;
            const Material& material = asset.materials[primitive.material];
            const TextureUse* use = use_of[primitive.material];
            add_vertices(set, part.first_vertex, primitive, use, surfaces);
            const bool lacks_texture =
                std::ranges::find(uses, primitive.material, &TextureUse::material) != uses.end();
            if (use != nullptr || (!lacks_texture && is_painted(set)))
                surfaces.of_material[primitive.material] = surface_of(material, use);
        }
    }
    return surfaces;
}

} // namespace morphkit
