#include "io/materials/texture_uses.hpp"

#include <algorithm>

#include "base/core/json.hpp"
#include "base/core/text.hpp"

namespace morphkit {
namespace {

ImageRole role_of_slot(const std::string& key) {
    if (key == "baseColorTexture" || key == "diffuseTexture") return ImageRole::base_colour;
    if (key == "emissiveTexture") return ImageRole::emissive;
    if (key == "occlusionTexture") return ImageRole::occlusion;
    if (key == "metallicRoughnessTexture") return ImageRole::metallic_roughness;
    if (matches_glob(key, "*normalTexture")) return ImageRole::normal;
    const std::vector<std::string> colours{"*ColorTexture", "shadeMultiplyTexture", "matcapTexture",
                                           "rimMultiplyTexture"};
    return matches_any_glob(key, colours) ? ImageRole::other_colour : ImageRole::other_data;
}

// Materials and textures are kept unchecked, so anything may have the wrong type.

int index_below(const Json& value, std::size_t count) {
    return value.is_number_integer() && value >= 0 && value < count ? value.get<int>() : none;
}

const Json& element_of(const Json& list, const Json& index) {
    static const Json absent;
    const int at = index_below(index, list.is_array() ? list.size() : 0);
    return at == none ? absent : list[at];
}

void add_uses(TextureUse use, const Json& info, const Json& root, std::size_t image_count,
              std::vector<TextureUse>& uses) {
    const Json& texture = element_of(member(root, "textures"), member(info, "index"));
    if (!texture.is_object()) return;
    use.texture = member(info, "index");
    const Json& transform = member(member(info, "extensions"), "KHR_texture_transform");
    constexpr std::size_t most_uv_sets = 64;
    use.uv_set = std::max(
        0, index_below(member(transform.contains("texCoord") ? transform : info, "texCoord"), most_uv_sets));
    use.rotation = number_or(member(transform, "rotation"), 0);
    const Json& sampler = element_of(member(root, "samplers"), member(texture, "sampler"));
    for (int k = 0; k < 2; ++k) {
        use.offset[k] = number_or(element_of(member(transform, "offset"), k), 0);
        use.scale[k] = number_or(element_of(member(transform, "scale"), k), 1);
        for (const Wrap wrap : {Wrap::clamp, Wrap::mirror})
            if (member(sampler, k == 0 ? "wrapS" : "wrapT") == static_cast<int>(wrap)) use.wrap[k] = wrap;
    }
    const auto add = [&](const Json& holder) {
        use.image = index_below(member(holder, "source"), image_count);
        if (use.image != none) uses.push_back(use);
    };
    add(texture);
    for (const Json& extension : member(texture, "extensions")) add(extension);
}

} // namespace

std::vector<TextureUse> texture_uses(const Asset& asset) {
    std::vector<TextureUse> uses;
    if (asset.images.empty()) return uses;
    const Json root = parse_kept(asset.kept);
    for (int m = 0; m < std::ssize(asset.materials); ++m) {
        const Json material = parse_kept(asset.materials[m].kept);
        std::vector<std::pair<Json::json_pointer, const Json*>> objects{{Json::json_pointer(), &material}};
        for (std::size_t next = 0; next < objects.size(); ++next) {
            const Json& object = *objects[next].second;
            for (auto item = object.begin(); item != object.end(); ++item) {
                if (!item->is_object() || item.key() == "extras") continue;
                const Json::json_pointer slot = objects[next].first / item.key();
                if (item.key().ends_with("Texture"))
                    add_uses({.material = m, .slot = slot.to_string(), .role = role_of_slot(item.key())},
                             *item, root, asset.images.size(), uses);
                else
                    objects.emplace_back(slot, &*item);
            }
        }
    }
    return uses;
}

void assign_image_roles(Asset& asset) {
    for (Image& image : asset.images) image.roles.clear();
    for (const TextureUse& use : texture_uses(asset)) {
        std::vector<ImageRole>& roles = asset.images[use.image].roles;
        if (!std::ranges::binary_search(roles, use.role))
            roles.insert(std::ranges::lower_bound(roles, use.role), use.role);
    }
}

} // namespace morphkit
