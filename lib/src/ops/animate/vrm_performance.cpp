#include "ops/animate/vrm_performance.hpp"

#include <algorithm>
#include <set>

#include "model/rig/standard_names.hpp"

namespace morphkit {
namespace {

constexpr float binary_threshold = 0.5F;

bool has_override(const PlayedExpression& expression, Override kind) {
    return std::ranges::count(expression.overrides, kind) > 0;
}

/// A take is straight between its keys, and what an app makes of it is not.
std::vector<double> times_with_jumps(const VrmAvatar& avatar, std::span<const std::string> curves,
                                     const Take& take) {
    constexpr double jump_s = 5e-4, blend_step_s = 1.0 / 60, most_steps = 600;
    std::set<float> times(take.times.begin(), take.times.end());
    for (std::size_t e = 0; e < curves.size(); ++e) {
        const PlayedExpression& expression = avatar.expressions[e];
        const bool jumps = expression.is_binary || has_override(expression, Override::block);
        if (curves[e].empty() || !(jumps || has_override(expression, Override::blend))) continue;
        const std::vector<float>& values = find_curve(take, curves[e])->values;
        const float threshold = expression.is_binary ? binary_threshold : 0;
        for (std::size_t i = 1; i < values.size(); ++i) {
            const double from = take.times[i - 1], to = take.times[i];
            if (jumps && (values[i - 1] > threshold) != (values[i] > threshold)) {
                const double crossing =
                    std::lerp(from, to, double{(threshold - values[i - 1]) / (values[i] - values[i - 1])});
                times.insert(
                    {float(std::max(from, crossing - jump_s)), float(std::min(to, crossing + jump_s))});
            }
            const int steps = has_override(expression, Override::blend) && values[i - 1] != values[i]
                                  ? static_cast<int>(std::min((to - from) / blend_step_s, most_steps))
                                  : 0;
            for (int step = 1; step < steps; ++step)
                times.insert(float(std::lerp(from, to, double(step) / steps)));
        }
    }
    return {times.begin(), times.end()};
}

} // namespace

std::vector<std::string> curves_of_expressions(const VrmAvatar& avatar, const Take& take,
                                               const Aliases& aliases) {
    std::vector<VrmExpression> bound;
    bound.reserve(avatar.expressions.size());
    for (const PlayedExpression& expression : avatar.expressions)
        bound.push_back(expression.is_bound() ? static_cast<const VrmExpression&>(expression)
                                              : VrmExpression{});
    const std::vector<NameMatch> meanings = match_expressions(bound, aliases);
    std::vector<std::string> curves(bound.size());
    std::set<const Curve*> taken{nullptr};
    const auto offer = [&](std::size_t e, std::string_view name) {
        const Curve* curve = name.empty() ? nullptr : find_curve(take, name);
        if (curves[e].empty() && taken.insert(curve).second) curves[e] = curve->name;
    };
    for (std::size_t e = 0; e < bound.size(); ++e) offer(e, bound[e].key());
    for (std::size_t e = 0; e < bound.size(); ++e) offer(e, bound[e].name);
    // Halves all take their whole's curve.
    const std::set<const Curve*> named = taken;
    for (std::size_t e = 0; e < bound.size(); ++e)
        if (const Curve* curve = meanings[e].is_known() ? find_curve(take, meanings[e].shape->name) : nullptr;
            curves[e].empty() && !named.contains(curve))
            curves[e] = curve->name;
    return curves;
}

void add_look_presets(const LookAt& look_at, const Gaze& gaze, Take& take) {
    const auto add = [&](const char* preset, const RangeMap& range, const std::vector<float>& angles,
                         float sign) {
        if (find_curve(take, preset) != nullptr) return;
        std::ranges::transform(angles, curve_named(take, preset).values.begin(),
                               [&](float degrees) { return range(sign * degrees); });
    };
    add("lookLeft", look_at.outer, gaze.yaw, 1);
    add("lookRight", look_at.outer, gaze.yaw, -1);
    add("lookDown", look_at.down, gaze.pitch, 1);
    add("lookUp", look_at.up, gaze.pitch, -1);
}

Take as_apps_play(const VrmAvatar& avatar, std::span<const std::string> curves, const Take& take) {
    Take played = resampled(take, times_with_jumps(avatar, curves, take));
    std::array<std::vector<float>, 3> left_of_group;
    left_of_group.fill(std::vector(played.times.size(), 1.0F));
    for (std::size_t e = 0; e < curves.size(); ++e) {
        if (curves[e].empty()) continue;
        const PlayedExpression& expression = avatar.expressions[e];
        std::vector<float>& weights = curve_named(played, curves[e]).values;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            weights[i] = expression.is_binary ? float(weights[i] > binary_threshold)
                                              : std::clamp(weights[i], 0.0F, 1.0F);
            for (std::size_t group = 0; group < left_of_group.size(); ++group)
                if (const Override kind = expression.overrides[group];
                    kind != Override::leave && group_of_preset(expression.key()) != PresetGroup(group))
                    left_of_group[group][i] -= kind == Override::block ? float(weights[i] > 0) : weights[i];
        }
    }
    for (std::size_t e = 0; e < curves.size(); ++e) {
        const std::optional<PresetGroup> group = group_of_preset(avatar.expressions[e].key());
        if (curves[e].empty() || !group) continue;
        std::vector<float>& weights = curve_named(played, curves[e]).values;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            const float left = std::max(left_of_group[static_cast<std::size_t>(*group)][i], 0.0F);
            weights[i] *= avatar.expressions[e].is_binary && left < 1 ? 0 : left;
        }
    }
    return played;
}

} // namespace morphkit
