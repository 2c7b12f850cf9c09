#include "io/obj/mtl.hpp"

#include <map>

#include "base/core/text.hpp"
#include "io/obj/statements.hpp"

namespace morphkit::obj {
namespace {

/// The statements of one material, by keyword in lower case.
using Definition = std::map<std::string, std::string>;

/// Up to three numbers. Those that are absent repeat the first, unless `rest` is given.
Vec3d take_triple(std::string_view& text, Vec3d fallback, std::optional<double> rest = {}) {
    std::size_t count = 0;
    for (double number = 0; count < 3 && take_number(text, number) && std::isfinite(number);)
        fallback[count++] = number;
    for (std::size_t k = count; count > 0 && k < 3; ++k) fallback[k] = rest.value_or(fallback.x);
    return fallback;
}

/// The options, and then a file's name, which may hold blanks.
SourceTexture parse_map(std::string_view text) {
    SourceTexture texture;
    Vec3d shift, scale{1, 1, 1};
    while ((text = trimmed(text)).starts_with('-')) {
        const std::string_view option = take_word(text);
        if (option == "-o")
            shift = take_triple(text, shift, 0);
        else if (option == "-s")
            scale = take_triple(text, scale, 1);
        else if (option == "-bm")
            texture.strength = take_triple(text, {1, 1, 1}).x;
        else if (option == "-t" || option == "-mm")
            take_triple(text, {});
        else if (take_word(text) == "on" && option == "-clamp")
            texture.clamps = {true, true};
    }
    if (text.size() > 2 && text.front() == '"' && text.back() == '"') text = text.substr(1, text.size() - 2);
    texture.paths = {std::string(text)};
    place_texture(texture, shift, scale, 0);
    return texture;
}

SourceMaterial material_of(const std::string& name, const Definition& definition) {
    const auto triple = [&](const char* keyword, Vec3d fallback) {
        std::string_view text = definition.contains(keyword) ? definition.at(keyword) : std::string_view();
        return take_triple(text, fallback);
    };
    const auto number = [&](const char* keyword, double fallback) { return triple(keyword, {fallback}).x; };
    const auto map = [&](std::initializer_list<const char*> keywords) -> std::optional<SourceTexture> {
        for (const char* keyword : keywords)
            if (definition.contains(keyword) && !definition.at(keyword).empty())
                return parse_map(definition.at(keyword));
        return std::nullopt;
    };
    SourceMaterial material = plain_material(name);
    material.colour = triple("kd", material.colour);
    material.emissive = triple("ke", {});
    material.opacity = number("d", 1 - number("tr", 0));
    // Maya says "clear" with a transmission filter alone.
    if (material.opacity == 1 && number("illum", 0) == 4)
        material.opacity = dot(triple("tf", {1, 1, 1}), {1, 1, 1}) / 3;
    material.roughness = number("pr", roughness_of_shininess(number("ns", 0)));
    material.metallic = number("pm", 0);
    material.colour_map = map({"map_kd"});
    material.opacity_map = map({"map_d"});
    material.normal_map = map({"norm", "map_kn"});
    material.bump_map = map({"map_bump", "bump"});
    material.emissive_map = map({"map_ke", "map_emissive"});
    material.metallic_map = map({"map_pm"});
    material.roughness_map = map({"map_pr"});
    material.specular_map = map({"map_ks"});
    for (const char* keyword : {"map_ns", "map_ps", "map_refl", "refl", "disp", "decal"})
        if (map({keyword})) material.unplaced_maps.emplace_back(keyword);
    return material;
}

} // namespace

SourceMaterial plain_material(std::string_view name) {
    return {.name = std::string(name), .colour = {0.6, 0.6, 0.6}};
}

std::vector<SourceMaterial> parse_mtl(std::string_view text) {
    std::vector<std::pair<std::string, Definition>> definitions;
    for_each_statement(text, [&](const Statement& statement) {
        const std::string keyword = lower_case(statement.keyword);
        if (keyword == "newmtl")
            definitions.emplace_back(statement.arguments, Definition());
        else if (!definitions.empty())
            definitions.back().second[keyword] = statement.arguments;
    });
    std::vector<SourceMaterial> materials;
    materials.reserve(definitions.size());
    for (const auto& [name, definition] : definitions) materials.push_back(material_of(name, definition));
    return materials;
}

} // namespace morphkit::obj
