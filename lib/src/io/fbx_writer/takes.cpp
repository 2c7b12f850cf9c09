// Clips become takes of linear keys, with more of them wherever a line would stray from the clip.
#include <functional>

#include "base/geometry/transform.hpp"
#include "io/fbx/hierarchy.hpp"
#include "io/fbx_writer/scene.hpp"
#include "model/rig/curves.hpp"

namespace morphkit::fbx_writer {
namespace {

constexpr double ticks_per_second = 46'186'158'000;
/// In a channel's own terms: metres, weights, or half-radians. It is 0.002 mm at a metre from a joint.
constexpr double tolerance = 1e-6;
constexpr int most_halvings = 8;
/// Between two frames only a plain departure earns a key, since animators expect keys on frames.
constexpr double tolerance_within_frame = 1e-3;

/// Times have single precision.
bool is_on_frame(double seconds, double rate) {
    return std::abs(seconds - std::round(seconds * rate) / rate) <= 1e-6 + 2e-7 * std::abs(seconds);
}

bool is_keyed_on_frames(const Clip& clip, double rate) {
    return std::ranges::all_of(clip.channels, [&](const Channel& channel) {
        return std::ranges::all_of(channel.times, [&](float seconds) { return is_on_frame(seconds, rate); });
    });
}

bool is_from_source(const Asset& asset, const Clip& clip) {
    return std::ranges::count(asset.source.take_names, clip.name) > 0;
}

std::int64_t tick_of(double seconds, double rate) {
    return std::llround(
        (rate > 0 && is_on_frame(seconds, rate) ? std::round(seconds * rate) / rate : seconds) *
        ticks_per_second);
}

struct Keys {
    std::vector<std::int64_t> ticks;
    std::vector<std::vector<double>> values;
};

/// The numbers that the file holds for a channel's value, given those of the key before; and their distance.
struct Spelling {
    std::function<std::vector<double>(const std::vector<float>&, const std::vector<double>&)> numbers;
    std::function<double(const std::vector<double>&, const std::vector<double>&)> distance;
    double rate = 0; ///< Of the frames that keys keep to, if they do.
};

void add_span(const Channel& channel, const Spelling& spelling, double from, double to, int halvings,
              Keys& keys) {
    const std::vector<double> start = keys.values.back(),
                              end = spelling.numbers(sample_channel(channel, to), start);
    const bool may_bend =
        channel.interpolation == Interpolation::cubic ||
        (channel.interpolation == Interpolation::linear && channel.property == Property::rotation);
    const double frames = std::round((to - from) * spelling.rate),
                 middle = from + (to - from) * (frames < 2 ? 0.5 : std::floor(frames / 2) / frames);
    for (const double share : {0.5, 0.2, 0.8}) {
        if (!may_bend || halvings == most_halvings) break;
        std::vector<double> on_line = start;
        for (std::size_t k = 0; k < start.size(); ++k) on_line[k] += (end[k] - start[k]) * share;
        if (spelling.distance(on_line,
                              spelling.numbers(sample_channel(channel, std::lerp(from, to, share)), start)) <=
            (spelling.rate > 0 && frames < 2 ? tolerance_within_frame : tolerance))
            continue;
        add_span(channel, spelling, from, middle, halvings + 1, keys);
        return add_span(channel, spelling, middle, to, halvings + 1, keys);
    }
    const std::int64_t tick = tick_of(to, spelling.rate);
    if (tick <= keys.ticks.back()) return;
    keys.ticks.push_back(tick);
    keys.values.push_back(end);
}

Keys keys_of(const Channel& channel, const Spelling& spelling) {
    Keys keys{{tick_of(channel.times[0], spelling.rate)},
              {spelling.numbers(sample_channel(channel, channel.times[0]), {0, 0, 0})}};
    for (std::size_t k = 1; k < channel.times.size(); ++k)
        add_span(channel, spelling, channel.times[k - 1], channel.times[k], 0, keys);
    return keys;
}

double greatest_difference(const std::vector<double>& a, const std::vector<double>& b) {
    double most = 0;
    for (std::size_t k = 0; k < a.size(); ++k) most = std::max(most, std::abs(a[k] - b[k]));
    return most;
}

/// `components` name the numbers of the keys from `first` on.
void add_curves(Document& document, const Keys& keys, std::size_t first,
                std::span<const char* const> components, bool is_stepped, const char* name, Id layer,
                Id owner, const char* property) {
    const auto [node_id, node] = document.add("AnimationCurveNode", name, "AnimCurveNode", "");
    document.connect(node_id, layer);
    document.connect(node_id, owner, property);
    for (std::size_t c = 0; c < components.size(); ++c) {
        const auto value_of = [&](std::size_t key) {
            return static_cast<float>(keys.values[key][first + c]);
        };
        std::vector<std::int64_t> ticks;
        std::vector<float> values;
        for (std::size_t k = 0; k < keys.ticks.size(); ++k) {
            if (k > 0 && k + 1 < keys.ticks.size() && value_of(k - 1) == value_of(k) &&
                value_of(k) == value_of(k + 1))
                continue;
            ticks.push_back(keys.ticks[k]);
            values.push_back(value_of(k));
        }
        node.property(components[c], "Number", "", "A", double{values[0]});
        const auto [id, curve] = document.add("AnimationCurve", "", "AnimCurve", "");
        constexpr std::int32_t constant = 0x2, linear = 0x104;
        constexpr float default_weights = 9.419963e-30F; // Two tangent weights of a third, packed.
        curve.add("Default", double{values[0]});
        curve.add("KeyVer", 4009);
        curve.add("KeyTime", ticks);
        curve.add("KeyValueFloat", values);
        curve.add("KeyAttrFlags", std::vector{is_stepped ? constant : linear});
        curve.add("KeyAttrDataFloat", std::vector<float>{0, 0, default_weights, 0});
        curve.add("KeyAttrRefCount", std::vector{static_cast<std::int32_t>(ticks.size())});
        document.connect(id, node_id, components[c]);
    }
}

void add_motion(Document& document, const Channel& channel, Id layer, double rate) {
    const bool is_rotation = channel.property == Property::rotation,
               is_scale = channel.property == Property::scale;
    const auto numbers = [&](const std::vector<float>& value, const std::vector<double>& before) {
        const Vec3d vector{value[0], value[1], value[2]};
        const Transform local = document.space.in_file(
            {vector, is_rotation ? normalized(Quat{value[0], value[1], value[2], value[3]}) : Quat{}, vector},
            document.parents[channel.node] == none);
        const Vec3d own = is_rotation ? euler_degrees(local.rotation, {before[0], before[1], before[2]})
                          : is_scale  ? local.scale
                                      : local.translation;
        return std::vector{own.x, own.y, own.z};
    };
    const auto distance = [&](const std::vector<double>& a, const std::vector<double>& b) {
        if (!is_rotation) return greatest_difference(a, b) * (is_scale ? 1 : document.space.scale);
        const Quat turn = conjugate(fbx::euler_rotation({a[0], a[1], a[2]}, 0)) *
                          fbx::euler_rotation({b[0], b[1], b[2]}, 0);
        return length(Vec3d{turn.x, turn.y, turn.z});
    };
    add_curves(document, keys_of(channel, {numbers, distance, rate}), 0, std::array{"d|X", "d|Y", "d|Z"},
               channel.interpolation == Interpolation::step,
               is_rotation ? "R"
               : is_scale  ? "S"
                           : "T",
               layer, document.models[channel.node],
               is_rotation ? "Lcl Rotation"
               : is_scale  ? "Lcl Scaling"
                           : "Lcl Translation");
}

void add_weights(Document& document, const Channel& channel, Id layer, double rate) {
    const Mesh& mesh = document.asset.meshes[document.asset.nodes[channel.node].mesh];
    std::vector<SliderChannel> sliders = document.sliders;
    std::erase_if(sliders, [&](const SliderChannel& slider) { return slider.node != channel.node; });
    const auto numbers = [&](const std::vector<float>& weights, const std::vector<double>&) {
        std::vector<double> percents;
        percents.reserve(sliders.size());
        for (const SliderChannel& slider : sliders)
            percents.push_back(100 * slider_value(mesh, slider.target, weights));
        return percents;
    };
    // A shape moves a vertex a tenth of a metre at most.
    const Keys keys = keys_of(
        channel,
        {numbers, [](const auto& a, const auto& b) { return greatest_difference(a, b) / 1000; }, rate});
    for (std::size_t s = 0; s < sliders.size(); ++s)
        add_curves(document, keys, s, std::array{"d|DeformPercent"},
                   channel.interpolation == Interpolation::step, "DeformPercent", layer, sliders[s].id,
                   "DeformPercent");
}

} // namespace

Vec3d euler_degrees(const Quat& rotation, Vec3d near) {
    constexpr double locked = 1e-7;
    const Mat4 m = rotation_matrix(normalized(rotation));
    const double cosine = std::hypot(m(0, 0), m(1, 0));
    // At gimbal lock only the sum or difference of X and Z counts, so Z stays. X then makes up what is left.
    const double y = std::atan2(-m(2, 0), cosine),
                 z = cosine > locked ? std::atan2(m(1, 0), m(0, 0)) : near.z / degrees_per_radian;
    const double x = std::atan2(std::sin(z) * m(0, 2) - std::cos(z) * m(1, 2),
                                std::cos(z) * m(1, 1) - std::sin(z) * m(0, 1));
    const auto unwound = [&](Vec3d degrees) {
        for (std::size_t k = 0; k < 3; ++k) degrees[k] += 360 * std::round((near[k] - degrees[k]) / 360);
        return degrees;
    };
    const Vec3d plain = Vec3d{x, y, z} * degrees_per_radian, first = unwound(plain),
                second = unwound({plain.x + 180, 180 - plain.y, plain.z + 180});
    return length(first - near) <= length(second - near) ? first : second;
}

double frame_rate_of(const Asset& asset) {
    constexpr int highest_custom_rate = 240;
    std::vector<double> rates{fbx::frames_per_second(asset.source), 30, 24, 25, 60, 50};
    for (const double whole : {24, 30, 60, 120}) rates.push_back(whole * fbx::ntsc_ratio);
    for (int rate = 31; rate <= highest_custom_rate; ++rate) rates.push_back(rate);
    const auto found = std::ranges::find_if(rates, [&](double rate) {
        return std::ranges::all_of(asset.clips, [&](const Clip& clip) {
            return is_from_source(asset, clip) || is_keyed_on_frames(clip, rate);
        });
    });
    return found == rates.end() ? rates[0] : *found;
}

void add_take(Document& document, const Clip& clip, const std::string& name) {
    const double rate =
        !is_from_source(document.asset, clip) && is_keyed_on_frames(clip, document.frames_per_second)
            ? document.frames_per_second
            : 0;
    const std::int64_t start = 0, stop = tick_of(duration(clip), rate);
    const auto [stack_id, stack] = document.add("AnimationStack", name, "AnimStack", "");
    for (const auto& [property, tick] : {std::pair("LocalStart", start),
                                         {"LocalStop", stop},
                                         {"ReferenceStart", start},
                                         {"ReferenceStop", stop}})
        stack.property(property, "KTime", "Time", "", tick);
    const Id layer = document.add("AnimationLayer", "BaseLayer", "AnimLayer", "").id;
    document.connect(layer, stack_id);
    for (const Channel& channel : clip.channels) {
        if (channel.property == Property::other || channel.node == none)
            note_loss(document.notes, "fbx/curves",
                      "curves that move neither a node nor a shape are left out");
        else if (channel.property == Property::weights)
            add_weights(document, channel, layer, rate);
        else if (document.models[channel.node] != 0)
            add_motion(document, channel, layer, rate);
    }
    Element& take = document.takes.add("Take", name);
    take.add("FileName", name + ".tak");
    take.add("LocalTime", start, stop);
    take.add("ReferenceTime", start, stop);
}

} // namespace morphkit::fbx_writer
