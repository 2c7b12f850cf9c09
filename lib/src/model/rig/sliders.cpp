#include "model/rig/sliders.hpp"

#include <algorithm>
#include <cmath>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "model/names/selection.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/in_betweens.hpp"
#include "model/rig/standard_names.hpp"

namespace morphkit {
namespace {

/// For each shape, the weight that a slider gives it, or NaN.
std::vector<float> named_weights(const Asset& asset, const FlatRig& rig, std::span<const Slider> sliders,
                                 const Aliases& aliases) {
    const std::vector<std::string> names = shape_labels(rig), meanings = meanings_of(asset, rig, aliases);
    std::vector<float> named(names.size(), std::nanf(""));
    for (const auto& [name, weight] : sliders) {
        if (names.empty()) fail("there is no shape \"{}\": the file has no shapes", name);
        if (!set_weights(meanings, name, weight, named) && !set_weights(names, name, weight, named))
            fail("there is no shape \"{}\"; the nearest is \"{}\"", name, nearest_match(name, names));
    }
    return named;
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
    std::vector<float> weights = named_weights(asset, rig, sliders, aliases);
    std::vector<bool> is_named(weights.size());
    for (std::size_t s = 0; s < weights.size(); ++s) is_named[s] = !std::isnan(weights[s]);
    std::ranges::replace_if(
        weights, [](float weight) { return std::isnan(weight); }, 0.0F);
    apply_in_betweens(passing_targets(flat_targets(asset, rig), is_named), weights);
    return weights;
}

void apply_sliders(const Asset& asset, const FlatRig& rig, std::span<const Slider> sliders, Pose& pose,
                   const Aliases& aliases) {
    if (sliders.empty()) return;
    const std::vector<Target> flat = flat_targets(asset, rig);
    const auto main_of = [&](int s) { return flat[s].in_between_of == none ? s : flat[s].in_between_of; };
    const std::vector<float> named = named_weights(asset, rig, sliders, aliases),
                             weights = slider_weights(asset, rig, sliders, aliases);
    std::vector<bool> is_set(flat.size());
    for (int s = 0; s < std::ssize(flat); ++s)
        if (!std::isnan(named[s])) is_set[main_of(s)] = true;
    for (const FlatPart& part : rig.parts) {
        const std::vector<float> own = part_weights(asset, part, flat, weights);
        for (std::size_t t = 0; t < own.size(); ++t)
            if (is_set[main_of(part.shapes[t])]) pose.weights[part.node][t] = own[t];
    }
}

} // namespace morphkit
