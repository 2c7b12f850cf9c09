#include "ops/preview/tiles.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "face/measure/expectations.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/standard_names.hpp"

namespace morphkit {
namespace {

struct Combination {
    std::string_view label, first, second;
};

constexpr Combination combinations[] = {{"jawOpen + mouthClose", "jawOpen", "mouthClose"},
                                        {"both blinks", "eyeBlinkLeft", "eyeBlinkRight"}};

} // namespace

Tile tile_of(const Asset& asset, const FlatRig& rig, std::span<const Slider> sliders,
             const Aliases& aliases) {
    std::vector<std::string> terms;
    for (const auto& [name, weight] : sliders)
        terms.push_back(weight == 1 ? name : fmt::format("{} {}", name, weight));
    return {joined(terms, " + "), slider_weights(asset, rig, sliders, aliases)};
}

std::vector<Tile> shape_tiles(const Asset& asset, const FlatRig& rig, std::span<const std::string> globs,
                              const Aliases& aliases) {
    const std::vector<std::string> names = shape_labels(rig), meanings = meanings_of(asset, rig, aliases);
    const std::vector<float> rest(names.size());
    const std::vector<bool> is_shown = chosen_shapes(asset, rig, globs, aliases);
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
        for (std::size_t w = 0; w < wanted.size(); ++w)
            if (const std::string& name = wanted[w];
                !name.empty() && (name == rig.shapes[s].name ||
                                  (matches[s].shape != nullptr && name == matches[s].shape->name)))
                weights[s] = w < finding.pose_weights.size() ? finding.pose_weights[w] : 1;
    return weights;
}

std::optional<Framing> close_up_of(const Portrait& portrait, const Finding& finding) {
    constexpr float share_of_face = 0.45F, region_margin = 3;
    Framing framing = turned_by(portrait.framing, finding.view_deg);
    const StandardShape* shape = find_standard(finding.shape);
    if (finding.place) {
        framing.centre = *finding.place;
        framing.extent *= share_of_face;
    } else if (shape != nullptr && portrait.anatomy && finding.face.empty()) {
        framing.centre = portrait.anatomy->frame.to_world(expected_place(*shape, *portrait.anatomy));
        framing.extent = std::min(framing.extent, region_margin * expectation_of(*shape).radius *
                                                      portrait.anatomy->frame.eye_distance);
    } else {
        return std::nullopt;
    }
    return framing;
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
