#include "ops/animate/edit_take.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "model/names/selection.hpp"
#include "model/names/spelling.hpp"
#include "ops/animate/body_motion.hpp"
#include "ops/animate/metahuman.hpp"

namespace morphkit {
namespace {

constexpr std::array<std::string_view, 9> rotation_names{"HeadYaw",     "HeadPitch",     "HeadRoll",
                                                         "LeftEyeYaw",  "LeftEyePitch",  "LeftEyeRoll",
                                                         "RightEyeYaw", "RightEyePitch", "RightEyeRoll"};

Take mapped(const Take& source, const std::vector<MappingRule>& rules) {
    Take take{source.name, source.times};
    std::set<const Curve*> used;
    for (const MappingRule& rule : rules) {
        const Curve* from = find_curve(source, rule.from);
        if (from == nullptr) continue;
        used.insert(from);
        std::vector<float>& sum = curve_named(take, rule.to).values;
        for (std::size_t i = 0; i < sum.size(); ++i) {
            const float value = from->values[i];
            sum[i] += rule.weight *
                      (rule.half == MappingRule::Half::both
                           ? value
                           : std::max(0.0F, rule.half == MappingRule::Half::positive ? value : -value));
        }
    }
    if (used.empty()) fail("no rule of the mapping names one of its curves");
    for (const Curve& curve : source.curves)
        if (!used.contains(&curve) && find_curve(take, curve.name) == nullptr) take.curves.push_back(curve);
    return take;
}

/// Halves keep their names, since a rig may have the same halves. Their mean is added as the whole.
void standardise(Take& take) {
    std::vector<std::string> names;
    for (const Curve& curve : take.curves) names.push_back(curve.name);
    const std::vector<NameMatch> matches = match_names(names);
    for (std::size_t c = 0; c < matches.size(); ++c) {
        std::string key = lower_case(names[c].substr(names[c].find_last_of('.') + 1));
        std::erase_if(key, [](char letter) { return letter == '_' || letter == ' '; });
        if (const auto rotation = std::ranges::find(rotation_names, key, lower_case);
            rotation != rotation_names.end())
            take.curves[c].name = *rotation;
        if (matches[c].spelling <= Spelling::synonym) take.curves[c].name = matches[c].shape->name;
        if (matches[c].spelling != Spelling::piece) continue;
        const auto pieces =
            static_cast<float>(std::ranges::count(matches, matches[c].shape, &NameMatch::shape));
        std::vector<float>& whole = curve_named(take, matches[c].shape->name).values;
        for (std::size_t i = 0; i < whole.size(); ++i) whole[i] += take.curves[c].values[i] / pieces;
    }
}

void negate(Curve& curve) {
    for (float& value : curve.values) value = -value;
}

/// Returns whether any curve changed sides.
bool swap_sides(Take& take, const std::string& glob) {
    bool has_any = false;
    for (Curve& curve : take.curves) {
        const StandardShape* shape = find_standard(curve.name);
        if (shape == nullptr || side_of(*shape) == Side::centre) continue;
        const std::string_view other = mirror_of(*shape).name,
                               stem = other.substr(0, other.find_last_of("LR"));
        if (!matches_glob(curve.name, glob) && !matches_glob(other, glob) && !matches_glob(stem, glob))
            continue;
        curve.name = other;
        has_any = true;
    }
    return has_any;
}

void mirror(Take& take) {
    swap_sides(take, "*");
    mirror_rotations(take);
    for (Curve& curve : take.curves) {
        if (curve.name.ends_with("_L") || curve.name.ends_with("_R"))
            curve.name.back() = curve.name.back() == 'L' ? 'R' : 'L';
    }
}

void calibrate(Take& take, TimeSpan neutral) {
    const auto first = std::ranges::lower_bound(take.times, neutral.first) - take.times.begin(),
               end = std::ranges::upper_bound(take.times, neutral.second) - take.times.begin();
    if (first >= end) fail("it has no frame from {} to {} s to calibrate on", neutral.first, neutral.second);
    for (Curve& curve : take.curves) {
        float rest = 0;
        for (auto i = first; i < end; ++i) rest += curve.values[i] / static_cast<float>(end - first);
        // What is left is stretched, so that a full blink is still full.
        constexpr float highest_rest = 0.8F;
        const bool is_weight = !is_rotation_curve(curve.name);
        for (float& value : curve.values)
            value =
                is_weight ? std::max(0.0F, value - rest) / (1 - std::min(rest, highest_rest)) : value - rest;
    }
}

/// A Gaussian over time, which has no lag. Neighbours of a very different value count for little, so a blink
/// keeps its edges; then the peaks that mean contact are given back their height.
void smooth(const std::vector<double>& times, Curve& curve, double sigma_s) {
    constexpr double sigma_value = 0.15;
    const std::vector<float> raw = curve.values;
    std::vector<std::pair<std::size_t, std::size_t>> windows;
    for (std::size_t i = 0; i < raw.size(); ++i) {
        const auto [first, end] =
            windows.emplace_back(std::ranges::lower_bound(times, times[i] - 3 * sigma_s) - times.begin(),
                                 std::ranges::upper_bound(times, times[i] + 3 * sigma_s) - times.begin());
        double sum = 0, total = 0;
        for (std::size_t j = first; j < end; ++j) {
            const double weight = std::exp(-0.5 * (std::pow((times[j] - times[i]) / sigma_s, 2) +
                                                   std::pow((raw[j] - raw[i]) / sigma_value, 2)));
            sum += weight * raw[j];
            total += weight;
        }
        curve.values[i] = static_cast<float>(sum / total);
    }
    const bool closes_at_peak = curve.name.starts_with("eyeBlink") || curve.name.starts_with("mouthPress") ||
                                curve.name == "mouthClose" || curve.name == "viseme_PP";
    if (!closes_at_peak && curve.name != "jawOpen") return;
    const float sign = closes_at_peak ? 1 : -1;
    for (std::size_t i = 0; i < raw.size(); ++i) {
        const auto [first, end] = windows[i];
        const auto [low, high] = std::ranges::minmax(std::span(raw).subspan(first, end - first), {},
                                                     [&](float value) { return sign * value; });
        constexpr float least_prominence = 0.1F;
        if (raw[i] != high || std::abs(high - low) < least_prominence) continue;
        const float lost = raw[i] - curve.values[i];
        for (std::size_t j = first; j < end; ++j)
            curve.values[j] +=
                lost * static_cast<float>(std::exp(-0.5 * std::pow((times[j] - times[i]) / sigma_s, 2)));
    }
    const auto [least, most] = std::ranges::minmax(raw);
    for (float& value : curve.values) value = std::clamp(value, least, most);
}

/// Each rounding curve takes the most that it reaches within the lead, so it rises sooner and falls as it
/// did.
void lead_rounding(Take& take, double lead_s) {
    for (const char* name : {"mouthFunnel", "mouthPucker", "viseme_O", "viseme_U", "viseme_CH"}) {
        if (find_curve(take, name) == nullptr) continue;
        Curve& curve = curve_named(take, name);
        const Curve raw = curve;
        for (std::size_t i = 0; i < take.times.size(); ++i) {
            curve.values[i] = value_at(take, raw, take.times[i] + lead_s);
            for (std::size_t j = i; j < take.times.size() && take.times[j] < take.times[i] + lead_s; ++j)
                curve.values[i] = std::max(curve.values[i], raw.values[j]);
        }
    }
}

Take trimmed_to(const Take& take, TimeSpan span) {
    const double end = std::min(span.second, take.times.back());
    if (span.first >= end) fail("nothing is left after trimming, since it lasts {:.2f} s", take.times.back());
    constexpr double closest_s = 1e-4;
    std::vector<double> times{span.first};
    std::ranges::copy_if(take.times, std::back_inserter(times),
                         [&](double t) { return t > span.first + closest_s && t < end - closest_s; });
    times.push_back(end);
    Take result = resampled(take, std::move(times));
    for (double& seconds : result.times) seconds -= span.first;
    return result;
}

bool is_in_group(const std::string& name, const std::string& group) {
    const StandardShape* shape = match_name(name).shape;
    if (group == "head") return name.starts_with("Head") && is_rotation_curve(name);
    if (group == "eyes" && is_rotation_curve(name)) return !name.starts_with("Head");
    return selects(group, name, shape) || (group == "speech" && selects("visemes", name, shape));
}

} // namespace

bool is_rotation_curve(std::string_view name) {
    return std::ranges::find(rotation_names, name) != rotation_names.end();
}

void mirror_rotations(Take& take) {
    for (Curve& curve : take.curves) {
        if (!is_rotation_curve(curve.name)) continue;
        if (!curve.name.starts_with("Head"))
            curve.name = curve.name.starts_with("Left") ? "Right" + curve.name.substr(4)
                                                        : "Left" + curve.name.substr(5);
        if (!curve.name.ends_with("Pitch")) negate(curve);
    }
}

Take edited(Take take, const TakeEdits& edits) {
    std::vector<Node> skeleton = std::move(take.skeleton);
    std::vector<Channel> motion = std::move(take.motion);
    if (edits.mirror && !motion.empty() && take.curves.empty())
        fail("mirroring exchanges a face's curves, and this is a body clip");
    if (!edits.mapping.empty()) take = mapped(take, edits.mapping);
    map_metahuman_controls(take);
    standardise(take);
    if (edits.mirror) mirror(take);
    for (const std::string& pair : edits.swaps)
        if (!swap_sides(take, pair)) fail("the swap \"{}\" matches no curve that has a side", pair);
    if (edits.neutral) calibrate(take, *edits.neutral);
    for (const auto& [group, gain] : edits.gains) {
        // "*" is for weights: a rotation is scaled only when it is named.
        const auto is_scaled = [&, &name = group](const Curve& curve) {
            return is_in_group(curve.name, name) && !(name == "*" && is_rotation_curve(curve.name));
        };
        if (std::ranges::none_of(take.curves, is_scaled)) fail("the gain \"{}\" matches no curve", group);
        for (Curve& curve : take.curves)
            for (float& value : is_scaled(curve) ? std::span(curve.values) : std::span<float>())
                value *= gain;
    }
    for (Curve& curve : take.curves)
        if (edits.smoothing_s > 0) smooth(take.times, curve, edits.smoothing_s);
    if (edits.rounding_lead_s > 0) lead_rounding(take, edits.rounding_lead_s);
    if (edits.trim) take = trimmed_to(take, *edits.trim);
    if (edits.only.empty()) {
        for (Channel& channel : motion)
            if (edits.trim)
                channel =
                    trimmed_channel(channel, {edits.trim->first, edits.trim->first + take.times.back()});
        // Mirrored curves would not suit the joints' motion.
        if (!edits.mirror) take.motion = std::move(motion);
        take.skeleton = std::move(skeleton);
        return take;
    }
    std::erase_if(take.curves, [&](const Curve& curve) {
        return std::ranges::none_of(edits.only,
                                    [&](const std::string& group) { return is_in_group(curve.name, group); });
    });
    if (take.curves.empty()) fail("the selection \"{}\" matches no curve", joined(edits.only, ","));
    return take;
}

Take layered(const std::vector<Take>& takes) {
    std::set<float> moments;
    for (const Take& take : takes) moments.insert(take.times.begin(), take.times.end());
    Take result{takes.front().name, {moments.begin(), moments.end()}};
    for (const Take& take : takes)
        for (Curve& curve : resampled(take, result.times).curves)
            curve_named(result, curve.name).values = std::move(curve.values);
    if (const auto body = std::ranges::find_if(takes, [](const Take& take) { return !take.motion.empty(); });
        body != takes.end()) {
        result.skeleton = body->skeleton;
        result.motion = body->motion;
    }
    return result;
}

} // namespace morphkit
