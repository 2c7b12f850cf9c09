#include "io/fbx/curves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/core/fail.hpp"

namespace morphkit::fbx {
namespace {

// Bits of KeyAttrFlags.
constexpr std::uint32_t constant_flag = 0x2, cubic_flag = 0x8, hold_next_flag = 0x100;
constexpr std::uint32_t auto_flag = 0x100, tcb_flag = 0x200, user_flag = 0x400;
constexpr std::uint32_t clamp_flag = 0x1000, time_independent_flag = 0x2000, no_overshoot_flag = 0x4000;
constexpr std::uint32_t leaving_weight_flag = 0x1000000, arriving_weight_flag = 0x2000000;
constexpr double whole_weight = 9999;
constexpr int first_version_with_float_bits = 7200;

struct KeyAttributes {
    std::uint32_t flags = 0;
    /// Leaving slope, the next key's arriving slope, two packed weights. Or tension, continuity, bias.
    std::array<float, 3> data{};
};

std::vector<KeyAttributes> read_attributes(const Document& document, const Object& curve,
                                           std::size_t key_count) {
    const auto flags = document.array<std::int32_t>(curve["KeyAttrFlags"]);
    const auto repeats = document.array<std::int32_t>(curve["KeyAttrRefCount"]);
    const Record& stored = curve["KeyAttrDataFloat"];
    std::vector<float> data = document.array<float>(stored);
    // ASCII files give the floats' bits as whole numbers, since the packed weights are no floats.
    if (!document.is_binary() && document.version() >= first_version_with_float_bits &&
        !stored.values.empty() && stored.values[0].data.find('.') == std::string_view::npos)
        std::ranges::transform(document.array<std::int32_t>(stored), data.begin(),
                               [](std::int32_t bits) { return std::bit_cast<float>(bits); });

    std::vector<KeyAttributes> attributes;
    for (std::size_t i = 0; i < flags.size() && i < repeats.size(); ++i) {
        KeyAttributes one{static_cast<std::uint32_t>(flags[i])};
        if (4 * i + 4 <= data.size()) one.data = {data[4 * i], data[4 * i + 1], data[4 * i + 2]};
        attributes.resize(std::min(key_count, attributes.size() + std::max(repeats[i], 0)), one);
    }
    attributes.resize(key_count);
    return attributes;
}

/// The slopes into and out of key `k`, for tangents that the file leaves to the reader.
std::pair<double, double> computed_slopes(const std::vector<Key>& keys, std::size_t k,
                                          const KeyAttributes& attributes) {
    const bool is_end = k == 0 || k + 1 == keys.size();
    const Key &previous = keys[k == 0 ? 0 : k - 1], &key = keys[k],
              &next = keys[std::min(k + 1, keys.size() - 1)];
    if (next.time == previous.time || (!is_end && (key.time == previous.time || key.time == next.time)))
        return {};
    const double across = (next.value - previous.value) / (next.time - previous.time);
    const double in = is_end ? across : (key.value - previous.value) / (key.time - previous.time);
    const double out = is_end ? across : (next.value - key.value) / (next.time - key.time);

    if ((attributes.flags & tcb_flag) != 0) { // Kochanek and Bartels 1984
        const auto [tension, continuity, bias] = attributes.data;
        const double from_in = in * (1 - tension) * (1 + bias) / 2,
                     from_out = out * (1 - tension) * (1 - bias) / 2;
        return {from_in * (1 - continuity) + from_out * (1 + continuity),
                from_in * (1 + continuity) + from_out * (1 - continuity)};
    }
    if ((attributes.flags & clamp_flag) != 0 && (in == 0 || out == 0)) return {};
    double slope = across;
    if ((attributes.flags & time_independent_flag) == 0)
        slope = (across + std::lerp(in, out, (key.time - previous.time) / (next.time - previous.time))) / 2;
    if ((attributes.flags & no_overshoot_flag) != 0) {
        if (is_end || in * out <= 0) return {};
        slope = std::copysign(std::min({std::abs(slope), std::abs(in) / previous.arriving_weight,
                                        std::abs(out) / key.leaving_weight}),
                              slope);
    }
    return {slope, slope};
}

void set_spans(std::vector<Key>& keys, const std::vector<KeyAttributes>& attributes, double tick_rate) {
    const auto per_tick = [&](float slope) { return std::isfinite(slope) ? slope / tick_rate : 0; };
    for (std::size_t k = 0; k < keys.size(); ++k) {
        const auto& [flags, data] = attributes[k];
        Key& key = keys[k];
        if ((flags & constant_flag) != 0)
            key.span = (flags & hold_next_flag) != 0 ? Key::Span::hold_next : Key::Span::hold;
        if ((flags & cubic_flag) == 0) continue;
        key.span = Key::Span::cubic;
        if ((flags & tcb_flag) == 0) {
            const auto weights = std::bit_cast<std::uint32_t>(data[2]);
            if ((flags & leaving_weight_flag) != 0)
                key.leaving_weight = std::min((weights & 0xFFFFU) / whole_weight, 1.0);
            if ((flags & arriving_weight_flag) != 0)
                key.arriving_weight = std::min((weights >> 16U) / whole_weight, 1.0);
            key.leaving_slope = per_tick(data[0]);
            key.arriving_slope = per_tick(data[1]);
        }
        if ((flags & user_flag) != 0 || (flags & (auto_flag | tcb_flag)) == 0) continue;
        const auto [in, out] = computed_slopes(keys, k, attributes[k]);
        if (!std::isfinite(in + out)) continue;
        key.leaving_slope = out;
        if (k > 0) keys[k - 1].arriving_slope = in;
    }
}

Extrapolation read_extrapolation(const Record& record) {
    if (!record.exists()) return {};
    const Record& type = record["Type"];
    const char mode = type.text().empty() ? static_cast<char>(type.integer()) : type.text().front();
    return {mode, static_cast<double>(record["Repetition"].integer())};
}

double bezier(double a, double b, double c, double d, double t) {
    const double s = 1 - t;
    return s * s * s * a + 3 * s * t * (s * b + t * c) + t * t * t * d;
}

double between(const Key& key, const Key& next, double time) {
    if (key.span == Key::Span::hold || time == key.time) return key.value;
    if (key.span == Key::Span::hold_next) return next.value;
    const double ticks = next.time - key.time, share = (time - key.time) / ticks;
    if (key.span == Key::Span::linear) return std::lerp(key.value, next.value, share);
    double t = share;
    if (key.leaving_weight != Key{}.leaving_weight || key.arriving_weight != Key{}.arriving_weight) {
        t = 0.5;
        for (int halvings = 2; halvings < 30; ++halvings)
            t += std::ldexp(bezier(0, key.leaving_weight, 1 - key.arriving_weight, 1, t) < share ? 1 : -1,
                            -halvings);
    }
    return bezier(key.value, key.value + key.leaving_slope * ticks * key.leaving_weight,
                  next.value - key.arriving_slope * ticks * key.arriving_weight, next.value, t);
}

double within(const std::vector<Key>& keys, double time) {
    const auto next = std::ranges::upper_bound(keys, time, {}, &Key::time);
    if (next == keys.begin()) return keys.front().value;
    return next == keys.end() ? keys.back().value : between(next[-1], *next, time);
}

double end_slope(const std::vector<Key>& keys, bool is_before) {
    const Key &key = is_before ? keys[0] : keys[keys.size() - 2], &next = (&key)[1];
    if (key.span == Key::Span::cubic) return is_before ? key.leaving_slope : key.arriving_slope;
    return key.span == Key::Span::linear && next.time > key.time
               ? (next.value - key.value) / (next.time - key.time)
               : 0;
}

} // namespace

double ticks_per_second(const Document& document) {
    constexpr std::int64_t old_definition = 127;
    const Record& definition = document["FBXHeaderExtension"]["OtherFlags"]["TCDefinition"];
    return definition.exists() && definition.integer() != old_definition ? 141'120'000.0 : 46'186'158'000.0;
}

double Curve::at(double time) const {
    const bool is_before = time < keys.front().time;
    const double period = keys.back().time - keys.front().time;
    if ((!is_before && time <= keys.back().time) || period == 0) return within(keys, time);
    const auto [mode, repeats] = is_before ? before : after;
    const Key &near = is_before ? keys.front() : keys.back(), &far = is_before ? keys.back() : keys.front();
    if (mode == 'K') return near.value + end_slope(keys, is_before) * (time - near.time);
    if ((mode != 'R' && mode != 'M' && mode != 'A') || repeats == 0) return near.value;

    double laps = std::floor(std::abs(time - near.time) / period),
           into = std::abs(time - near.time) - laps * period;
    if (repeats > 0 && laps >= repeats) {
        laps = repeats - 1;
        into = period;
    }
    if (mode == 'M' && std::fmod(laps, 2) == 0) into = period - into;
    const double value = within(keys, is_before ? far.time - into : far.time + into);
    return mode == 'A' ? value + (near.value - far.value) * (laps + 1) : value;
}

Vec3d Track::at(double time) const {
    Vec3d value = still;
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (!curves[axis].keys.empty()) value[axis] = curves[axis].at(time);
    return value;
}

Curve read_curve(const Document& document, const Object& object) {
    const auto times = document.array<std::int64_t>(object["KeyTime"]);
    const auto values = document.array<float>(object["KeyValueFloat"]);
    if (times.size() != values.size())
        fail("an animation curve has {} times for {} values", times.size(), values.size());
    if (!std::ranges::is_sorted(times)) fail("the keys of an animation curve are out of order");
    document.budget().take(times.size(), sizeof(Key));
    Curve curve{{},
                read_extrapolation(object["Pre-Extrapolation"]),
                read_extrapolation(object["Post-Extrapolation"])};
    curve.keys.reserve(times.size());
    for (std::size_t k = 0; k < times.size(); ++k) {
        if (!std::isfinite(values[k])) fail("a key of an animation curve is not a finite number");
        curve.keys.push_back({static_cast<double>(times[k]), values[k]});
    }
    set_spans(curve.keys, read_attributes(document, object, times.size()), ticks_per_second(document));
    return curve;
}

Track read_track(const Document& document, const Object& curve_node, Vec3d rest) {
    // Components are "d|X", "d|Y" and "d|Z"; a lone number is named after its property.
    const auto axis_of = [](std::string_view name) -> std::size_t {
        return name == "d|Y" ? 1 : name == "d|Z" ? 2 : 0;
    };
    Track track{.still = rest};
    for (const Record& property : curve_node["Properties70"].children)
        if (property.text().starts_with("d|"))
            track.still[axis_of(property.text())] = curve_node.number(property.text());
    for (const auto& [member, property] : curve_node.members)
        if (member->kind == "AnimationCurve") track.curves[axis_of(property)] = read_curve(document, *member);
    return track;
}

} // namespace morphkit::fbx
