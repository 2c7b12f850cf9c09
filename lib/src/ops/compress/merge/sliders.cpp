#include "ops/compress/merge/sliders.hpp"

#include <algorithm>
#include <set>

#include "model/hybrid/bake_curves.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit::merging {
namespace {

const Target& target_of(const Asset& asset, Slider slider) {
    return asset.meshes[asset.nodes[slider.node].mesh].targets[slider.target];
}

float resting_weight(const Asset& asset, Slider slider) {
    const std::vector<float>& own = asset.nodes[slider.node].weights;
    return own.empty() ? target_of(asset, slider).default_weight : own[slider.target];
}

std::map<std::string, float> in_betweens_of(const Mesh& mesh, int main) {
    std::map<std::string, float> places;
    for (const Target& target : mesh.targets)
        if (target.in_between_of == main) places[target.name] = target.in_between_at;
    return places;
}

float bound_weight(const VrmExpression& expression, int mesh, int target) {
    float sum = 0;
    for (const VrmBind& bind : expression.binds)
        sum += bind.mesh == mesh && bind.target == target ? bind.weight : 0;
    return sum;
}

} // namespace

std::optional<Channel> merged_channel(const Asset& asset, const Clip& clip, std::span<const Slider> sliders) {
    std::map<int, const Channel*> sources;
    for (const Slider slider : sliders)
        if (const Channel* channel = bones::weights_channel(clip, slider.node))
            sources[slider.node] = channel;
    if (sources.empty()) return std::nullopt;
    const Channel& first = *sources.begin()->second;
    std::vector<const Channel*> channels;
    std::set<float> keys;
    for (const auto& [node, channel] : sources)
        keys.insert(channels.emplace_back(channel)->times.begin(), channel->times.end());
    const bool keeps_keys = first.interpolation != Interpolation::cubic &&
                            std::ranges::all_of(channels, [&](const Channel* channel) {
                                return channel->interpolation == first.interpolation;
                            });
    Channel merged{.interpolation = keeps_keys ? first.interpolation : Interpolation::linear,
                   .times =
                       keeps_keys ? std::vector(keys.begin(), keys.end()) : bones::baking_times(channels),
                   .width = static_cast<std::uint32_t>(sliders.size()),
                   .kept = first.kept};
    for (const float time : merged.times) {
        std::map<int, std::vector<float>> weights;
        for (const auto& [node, channel] : sources) weights[node] = sample_channel(*channel, time);
        for (const Slider slider : sliders)
            merged.values.push_back(weights.contains(slider.node) ? weights[slider.node][slider.target]
                                                                  : resting_weight(asset, slider));
    }
    return merged;
}

bool are_driven_alike(const Asset& asset, const Piece& a, const Piece& b) {
    // Each mesh's curves were thinned to their own keys, so they differ a little.
    constexpr float slack = 0.05F;
    if (a.node == b.node) return true;
    const std::vector<VrmExpression> expressions = vrm_expressions(asset);
    std::vector<Slider> pairs;
    for (const auto& [name, ours] : a.targets) {
        if (!b.targets.contains(name)) continue;
        const int theirs = b.targets.at(name);
        if (resting_weight(asset, {a.node, ours}) != resting_weight(asset, {b.node, theirs}) ||
            in_betweens_of(asset.meshes[a.mesh], ours) != in_betweens_of(asset.meshes[b.mesh], theirs))
            return false;
        for (const VrmExpression& expression : expressions)
            if (bound_weight(expression, a.mesh, ours) != bound_weight(expression, b.mesh, theirs))
                return false;
        pairs.insert(pairs.end(), {{a.node, ours}, {b.node, theirs}});
    }
    for (const Clip& clip : asset.clips)
        if (const std::optional<Channel> both = merged_channel(asset, clip, pairs))
            for (std::size_t i = 0; i < both->values.size(); i += 2)
                if (std::abs(both->values[i] - both->values[i + 1]) > slack) return false;
    return true;
}

std::vector<Slider> sliders_of(const Asset& asset, std::span<const Piece* const> pieces) {
    std::vector<const Piece*> fullest(pieces.begin(), pieces.end());
    std::ranges::stable_sort(fullest, std::greater{},
                             [](const Piece* piece) { return piece->targets.size(); });
    std::vector<Slider> sliders;
    std::map<std::string, std::pair<std::size_t, float>> known;
    for (const Piece* piece : fullest)
        for (int t = 0; t < std::ssize(asset.meshes[piece->mesh].targets); ++t) {
            const std::string& name = asset.meshes[piece->mesh].targets[t].name;
            if (!piece->targets.contains(name)) continue;
            const float travel = largest_delta(piece->vertices.shapes[t]);
            const auto [entry, is_new] = known.try_emplace(name, sliders.size(), travel);
            if (is_new) sliders.emplace_back();
            if (!is_new && travel <= entry->second.second) continue;
            sliders[entry->second.first] = {piece->node, t};
            entry->second.second = travel;
        }
    return sliders;
}

std::vector<Target> targets_of(const Asset& asset, std::span<const Slider> sliders) {
    std::vector<Target> targets;
    for (const Slider slider : sliders)
        targets.emplace_back(target_of(asset, slider)).default_weight = resting_weight(asset, slider);
    for (std::size_t t = 0; t < targets.size(); ++t)
        if (int& main = targets[t].in_between_of; main != none)
            main = static_cast<int>(
                std::ranges::find(targets, target_of(asset, {sliders[t].node, main}).name, &Target::name) -
                targets.begin());
    return targets;
}

} // namespace morphkit::merging
