#include "model/rig/sliders.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "model/names/selection.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/standard_names.hpp"

namespace morphkit {
namespace {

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

} // namespace

std::vector<std::string> meanings_of(const Asset& asset, const FlatRig& rig, const Aliases& aliases) {
    std::vector<std::string> meanings;
    for (const NameMatch& match : match_shapes(asset, rig, aliases))
        meanings.emplace_back(match.is_known() ? match.shape->name : "");
    return meanings;
}

bool set_weights(std::span<const std::string> names, std::string_view name, float weight,
                 std::vector<float>& weights) {
    for (std::size_t s = 0; s < names.size(); ++s)
        if (names[s] == name) weights[s] = weight;
    return std::ranges::find(names, name) != names.end();
}

std::vector<std::string> shape_labels(const FlatRig& rig) {
    std::vector<std::string> names;
    names.reserve(rig.shapes.size());
    for (const FlatShape& shape : rig.shapes)
        names.push_back(shape.name.empty() ? fmt::format("shape {}", names.size()) : shape.name);
    return names;
}

std::vector<bool> chosen_shapes(const Asset& asset, const FlatRig& rig, std::span<const std::string> globs,
                                const Aliases& aliases) {
    const std::vector<std::string> names = shape_labels(rig), meanings = meanings_of(asset, rig, aliases);
    std::vector<bool> is_chosen(names.size(), globs.empty());
    for (const std::string& glob : globs) {
        bool has_any = false;
        for (std::size_t s = 0; s < names.size(); ++s)
            if (selects(glob, names[s], find_standard(meanings[s]))) has_any = is_chosen[s] = true;
        if (!has_any) fail("no shape matches \"{}\"", glob);
    }
    return is_chosen;
}

std::vector<float> slider_weights(const Asset& asset, const FlatRig& rig, std::span<const Slider> sliders,
                                  const Aliases& aliases) {
    const std::vector<std::string> names = shape_labels(rig), meanings = meanings_of(asset, rig, aliases);
    std::vector<float> weights(names.size());
    for (const auto& [name, weight] : sliders) {
        if (names.empty()) fail("there is no shape \"{}\": the file has no shapes", name);
        if (!set_weights(meanings, name, weight, weights) && !set_weights(names, name, weight, weights))
            fail("there is no shape \"{}\"; the nearest is \"{}\"", name, nearest_match(name, names));
    }
    return through_in_betweens(asset, rig, weights);
}

void apply_sliders(const Asset& asset, const FlatRig& rig, std::span<const Slider> sliders, Pose& pose,
                   const Aliases& aliases) {
    if (sliders.empty()) return;
    std::vector<Slider> whole(sliders.begin(), sliders.end());
    for (Slider& slider : whole) slider.weight = 1;
    const std::vector<float> weights = slider_weights(asset, rig, sliders, aliases),
                             is_named = slider_weights(asset, rig, whole, aliases);
    for (const FlatPart& part : rig.parts) {
        const std::vector<Target>& targets = asset.meshes[part.mesh].targets;
        for (std::size_t t = 0; t < targets.size(); ++t)
            if (is_named[part.shapes[t]] != 0 ||
                (targets[t].in_between_of != none && is_named[part.shapes[targets[t].in_between_of]] != 0))
                pose.weights[part.node][t] = weights[part.shapes[t]];
    }
}

} // namespace morphkit
