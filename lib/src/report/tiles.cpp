#include "report/tiles.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "rig/curves.hpp"
#include "rig/standard_names.hpp"

namespace morphkit {
namespace {

struct Combination {
    std::string_view label, first, second;
};

constexpr Combination combinations[] = {{"jawOpen + mouthClose", "jawOpen", "mouthClose"},
                                        {"both blinks", "eyeBlinkLeft", "eyeBlinkRight"}};

/// For each shape, the standard name that it means, or an empty one.
std::vector<std::string> meanings_of(const Asset& asset, const FlatRig& rig) {
    std::vector<std::string> meanings;
    for (const NameMatch& match : match_shapes(asset, rig))
        meanings.emplace_back(match.is_known() ? match.shape->name : "");
    return meanings;
}

/// Returns whether any shape goes by `name`. Halves that mean one shape all take the weight.
bool set_weights(std::span<const std::string> names, std::string_view name, float weight,
                 std::vector<float>& weights) {
    for (std::size_t s = 0; s < names.size(); ++s)
        if (names[s] == name) weights[s] = weight;
    return std::ranges::find(names, name) != names.end();
}

std::vector<float> through_in_betweens(const Asset& asset, const FlatRig& rig,
                                       const std::vector<float>& sliders) {
    std::vector<float> weights = sliders;
    for (const FlatPart& part : rig.parts) {
        std::vector<float> of_mesh(part.shapes.size());
        for (std::size_t t = 0; t < of_mesh.size(); ++t) of_mesh[t] = sliders[part.shapes[t]];
        apply_in_betweens(asset.meshes[part.mesh].targets, of_mesh);
        for (std::size_t t = 0; t < of_mesh.size(); ++t)
            if (of_mesh[t] != sliders[part.shapes[t]]) weights[part.shapes[t]] = of_mesh[t];
    }
    return weights;
}

std::vector<std::string> names_of(const FlatRig& rig) {
    std::vector<std::string> names;
    names.reserve(rig.shapes.size());
    for (const FlatShape& shape : rig.shapes)
        names.push_back(shape.name.empty() ? fmt::format("shape {}", names.size()) : shape.name);
    return names;
}

} // namespace

Tile tile_of(const Asset& asset, const FlatRig& rig, std::span<const Slider> sliders) {
    const std::vector<std::string> names = names_of(rig), meanings = meanings_of(asset, rig);
    std::vector<float> weights(names.size());
    std::vector<std::string> terms;
    for (const auto& [name, weight] : sliders) {
        if (names.empty()) fail("there is no shape \"{}\": the file has no shapes", name);
        if (!set_weights(meanings, name, weight, weights) && !set_weights(names, name, weight, weights))
            fail("there is no shape \"{}\"; the nearest is \"{}\"", name, nearest_match(name, names));
        terms.push_back(weight == 1 ? name : fmt::format("{} {}", name, weight));
    }
    return {joined(terms, " + "), through_in_betweens(asset, rig, weights)};
}

std::vector<Tile> shape_tiles(const Asset& asset, const FlatRig& rig, std::span<const std::string> globs) {
    const std::vector<std::string> names = names_of(rig), meanings = meanings_of(asset, rig);
    const std::vector<float> rest(names.size());
    for (const std::string& glob : globs) {
        const auto matches = [&](const std::string& name) { return matches_glob(name, glob); };
        if (std::ranges::none_of(names, matches) && std::ranges::none_of(meanings, matches))
            fail("no shape matches \"{}\"", glob);
    }
    std::vector<Tile> tiles{{"neutral", rest}};
    for (std::size_t s = 0; s < names.size(); ++s) {
        if (!globs.empty() && !matches_any_glob(names[s], globs) && !matches_any_glob(meanings[s], globs))
            continue;
        tiles.push_back({names[s], rest});
        tiles.back().weights[s] = 1;
    }
    if (!globs.empty()) return tiles;
    for (const auto& [label, first, second] : combinations) {
        std::vector<float> weights = rest;
        if (set_weights(meanings, first, 1, weights) && set_weights(meanings, second, 1, weights))
            tiles.push_back({std::string(label), weights});
    }
    return tiles;
}

} // namespace morphkit
