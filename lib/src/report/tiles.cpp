#include "report/tiles.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "names/selection.hpp"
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
std::vector<std::string> meanings_of(const Asset& asset, const FlatRig& rig, const Aliases& aliases) {
    std::vector<std::string> meanings;
    for (const NameMatch& match : match_shapes(asset, rig, aliases))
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

Tile tile_of(const Asset& asset, const FlatRig& rig, std::span<const Slider> sliders,
             const Aliases& aliases) {
    const std::vector<std::string> names = names_of(rig), meanings = meanings_of(asset, rig, aliases);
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

void apply_sliders(const Asset& asset, const FlatRig& rig, std::span<const Slider> sliders, Pose& pose,
                   const Aliases& aliases) {
    if (sliders.empty()) return;
    std::vector<Slider> whole(sliders.begin(), sliders.end());
    for (Slider& slider : whole) slider.weight = 1;
    const std::vector<float> weights = tile_of(asset, rig, sliders, aliases).weights,
                             is_named = tile_of(asset, rig, whole, aliases).weights;
    for (const FlatPart& part : rig.parts) {
        const std::vector<Target>& targets = asset.meshes[part.mesh].targets;
        for (std::size_t t = 0; t < targets.size(); ++t)
            if (is_named[part.shapes[t]] != 0 ||
                (targets[t].in_between_of != none && is_named[part.shapes[targets[t].in_between_of]] != 0))
                pose.weights[part.node][t] = weights[part.shapes[t]];
    }
}

std::vector<Tile> shape_tiles(const Asset& asset, const FlatRig& rig, std::span<const std::string> globs,
                              const Aliases& aliases) {
    const std::vector<std::string> names = names_of(rig), meanings = meanings_of(asset, rig, aliases);
    const std::vector<float> rest(names.size());
    std::vector<bool> is_shown(names.size(), globs.empty());
    for (const std::string& glob : globs) {
        bool has_any = false;
        for (std::size_t s = 0; s < names.size(); ++s)
            if (selects(glob, names[s], find_standard(meanings[s]))) has_any = is_shown[s] = true;
        if (!has_any) fail("no shape matches \"{}\"", glob);
    }
    std::vector<Tile> tiles{{"neutral", rest}};
    for (std::size_t s = 0; s < names.size(); ++s) {
        if (!is_shown[s]) continue;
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

std::vector<Tile> clip_tiles(const Asset& asset, const Clip& clip, std::size_t count) {
    std::vector<Tile> tiles;
    for (std::size_t i = 0; i < count; ++i) {
        const double seconds =
            count > 1 ? duration(clip) * static_cast<double>(i) / static_cast<double>(count - 1) : 0;
        tiles.push_back({fmt::format("{:.2f} s", seconds), {}, pose_at(asset, clip, seconds)});
    }
    return tiles;
}

std::vector<float> weights_showing(const Asset& asset, const FlatRig& rig, const Finding& finding,
                                   const Aliases& aliases) {
    const std::vector<NameMatch> matches = match_shapes(asset, rig, aliases);
    const std::vector<std::string> wanted = finding.pose.empty() ? std::vector{finding.shape} : finding.pose;
    std::vector<float> weights(matches.size());
    for (std::size_t s = 0; s < matches.size(); ++s)
        for (const std::string& name : wanted)
            if (!name.empty() && (name == rig.shapes[s].name ||
                                  (matches[s].shape != nullptr && name == matches[s].shape->name)))
                weights[s] = 1;
    return weights;
}

void mark_tiles(const Asset& asset, const FlatRig& rig, std::span<const Finding> findings,
                std::span<Tile> tiles, const Aliases& aliases) {
    for (const Finding& finding : findings) {
        if (finding.severity == Severity::info) continue;
        const std::vector<float> of_pose = weights_showing(asset, rig, finding, aliases),
                                 of_shape = weights_showing(asset, rig, {.shape = finding.shape}, aliases);
        for (Tile& tile : tiles) {
            const bool moves = std::ranges::count(tile.weights, 0.0F) < std::ssize(tile.weights);
            // A half, such as browInnerUp_L, answers for the whole.
            const bool is_part_of_shape = std::ranges::equal(tile.weights, of_shape, std::less_equal<>());
            if (!tile.finding && moves && (is_part_of_shape || tile.weights == of_pose))
                tile.finding = finding;
        }
    }
}

} // namespace morphkit
