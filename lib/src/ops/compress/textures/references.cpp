#include "ops/compress/textures/references.hpp"

#include <algorithm>
#include <map>

#include "base/core/json.hpp"
#include "io/images/srgb.hpp"
#include "model/rig/extensions.hpp"

namespace morphkit {
namespace {

/// A texture's own index of an image, and those in its extensions.
std::vector<Json*> sources_of(Json& texture, std::size_t image_count) {
    std::vector<Json*> sources;
    const auto add = [&](Json& holder) {
        const Json& source = member(holder, "source");
        if (source.is_number_integer() && source >= 0 && source < image_count)
            sources.push_back(&holder["source"]);
    };
    add(texture);
    if (member(texture, "extensions").is_object())
        for (Json& extension : texture["extensions"]) add(extension);
    return sources;
}

template <typename Edit>
void edit_textures(Asset& asset, Edit edit) {
    Json root = parse_kept(asset.kept);
    if (!member(root, "textures").is_array()) return;
    edit(root["textures"]);
    if (root["textures"].empty()) root.erase("textures");
    asset.kept = dump_kept(root);
}

void renumber_textures(Json& object, const std::vector<int>& new_index) {
    for (auto item = object.begin(); item != object.end(); ++item) {
        if (!item->is_object() || item.key() == "extras") continue;
        const Json& index = member(*item, "index");
        if (item.key().ends_with("Texture") && index.is_number_unsigned() && index < new_index.size())
            (*item)["index"] = new_index[index.get<std::size_t>()];
        else
            renumber_textures(*item, new_index);
    }
}

/// Dither and JPEG noise stay inside this many levels.
constexpr int flat_range = 3;

std::optional<std::array<float, 4>> flat_colour(const Bitmap& bitmap, const Reading& reading) {
    std::array<int, 4> low{255, 255, 255, 255}, high{};
    for (const TexelRun run : reading.area)
        for (std::size_t at = std::size_t{4} * run.first; at < std::size_t{4} * (run.first + run.count);
             ++at) {
            const std::size_t k = at % 4;
            low[k] = std::min<int>(low[k], bitmap.rgba[at]);
            high[k] = std::max<int>(high[k], bitmap.rgba[at]);
            if (reading.gains[k] > 0 && high[k] - low[k] > (k == 3 ? 0 : flat_range)) return std::nullopt;
        }
    std::array<float, 4> colour{};
    for (std::size_t k = 0; k < 4; ++k)
        colour[k] = reading.gains[k] > 0 ? float(low[k] + high[k]) / 2 / 255 : 1;
    return colour;
}

bool has_factor_for(const TextureUse& use, std::array<float, 4> colour) {
    const auto is_near = [&](std::size_t k, float value) {
        return std::abs(colour[k] - value) * 255 <= flat_range / 2.0F;
    };
    if (use.slot == "/normalTexture") return is_near(0, 0.5F) && is_near(1, 0.5F) && colour[2] > 0.75F;
    if (use.slot == "/occlusionTexture") return is_near(0, 1);
    return use.slot == "/emissiveTexture" || use.slot.starts_with("/pbrMetallicRoughness/");
}

void multiply(Json& factor, float absent, float by) {
    factor = short_number(static_cast<float>(number_or(factor, absent)) * by);
}

} // namespace

std::vector<bool> images_with_alternatives(const Asset& asset) {
    std::vector<bool> has_alternative(asset.images.size());
    Json textures = member(parse_kept(asset.kept), "textures");
    for (Json& texture : textures)
        if (const std::vector<Json*> sources = sources_of(texture, asset.images.size()); sources.size() > 1)
            for (const Json* source : sources) has_alternative[*source] = true;
    return has_alternative;
}

void redirect_image(Asset& asset, int from, int to) {
    edit_textures(asset, [&](Json& textures) {
        for (Json& texture : textures)
            for (Json* source : sources_of(texture, asset.images.size()))
                if (*source == from) *source = to;
    });
}

std::vector<std::array<float, 4>> flat_colours(const Bitmap& bitmap, std::span<const TextureUse> uses,
                                               std::span<const Reading> readings) {
    std::vector<std::array<float, 4>> colours;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        const std::optional<std::array<float, 4>> colour = flat_colour(bitmap, readings[i]);
        if (!colour || !has_factor_for(uses[i], *colour)) return {};
        colours.push_back(*colour);
    }
    return colours;
}

void replace_by_factor(Asset& asset, const TextureUse& use, std::array<float, 4> colour) {
    Json material = parse_kept(asset.materials[use.material].kept);
    const Json::json_pointer slot(use.slot);
    Json& holder = material[slot.parent_pointer()];
    holder.erase(slot.back());
    if (use.role == ImageRole::metallic_roughness) {
        multiply(holder["roughnessFactor"], 1, colour[1]);
        multiply(holder["metallicFactor"], 1, colour[2]);
    } else if (use.role == ImageRole::base_colour || use.role == ImageRole::emissive) {
        const bool is_base = use.role == ImageRole::base_colour;
        Json& factor = holder[is_base ? "baseColorFactor" : "emissiveFactor"];
        if (!factor.is_array()) factor = Json::array();
        for (std::size_t k = 0; k < 3; ++k) multiply(factor[k], is_base ? 1 : 0, linear_of_srgb(colour[k]));
        if (is_base) multiply(factor[3], 1, colour[3]);
    }
    asset.materials[use.material].kept = dump_kept(material);
}

void remove_images(Asset& asset, const std::vector<bool>& is_removed) {
    if (std::ranges::find(is_removed, true) == is_removed.end()) return;
    std::vector<int> new_image, new_texture;
    std::vector<Image> images;
    for (std::size_t i = 0; i < is_removed.size(); ++i) {
        new_image.push_back(is_removed[i] ? none : static_cast<int>(images.size()));
        if (!is_removed[i]) images.push_back(std::move(asset.images[i]));
    }
    asset.images = std::move(images);
    edit_textures(asset, [&](Json& textures) {
        Json kept = Json::array();
        for (Json& texture : textures) {
            bool stays = true;
            for (Json* source : sources_of(texture, new_image.size()))
                stays &= (*source = new_image[*source]) != none;
            new_texture.push_back(stays ? static_cast<int>(kept.size()) : none);
            if (stays) kept.push_back(std::move(texture));
        }
        textures = std::move(kept);
    });
    for (Material& material : asset.materials) {
        Json json = parse_kept(material.kept);
        renumber_textures(json, new_texture);
        material.kept = dump_kept(json);
    }
}

void declare_image_formats(Asset& asset) {
    const std::map<std::string, std::string> extension_for{{"image/webp", ext_webp},
                                                           {"image/ktx2", khr_basisu}};
    std::map<std::string, ExtensionUse> uses;
    edit_textures(asset, [&](Json& textures) {
        for (Json& texture : textures) {
            const std::vector<Json*> sources = sources_of(texture, asset.images.size());
            const std::string mime_type = sources.size() == 1 ? asset.images[*sources[0]].mime_type : "";
            const auto extension = extension_for.find(mime_type);
            if (extension != extension_for.end() || mime_type == "image/png" || mime_type == "image/jpeg") {
                const Json image = *sources[0];
                Json& extensions = texture["extensions"];
                if (!extensions.is_object()) extensions = Json::object();
                for (const auto& entry : extension_for) extensions.erase(entry.second);
                texture.erase("source");
                (extension == extension_for.end() ? texture : extensions[extension->second])["source"] =
                    image;
                if (texture["extensions"].empty()) texture.erase("extensions");
            }
            for (const auto& [type, name] : extension_for)
                if (member(texture, "extensions").contains(name))
                    uses[name] = std::max(uses[name], texture.contains("source") ? ExtensionUse::used
                                                                                 : ExtensionUse::required);
        }
    });
    for (const auto& [type, name] : extension_for) declare_extension(asset, name, uses[name]);
}

} // namespace morphkit
