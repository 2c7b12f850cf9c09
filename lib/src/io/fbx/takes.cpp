#include "io/fbx/takes.hpp"

#include <algorithm>
#include <array>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/fbx/layers.hpp"
#include "io/fbx/sampling.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/thinning.hpp"

namespace morphkit::fbx {
namespace {

// Each is 0.01 to 0.02 mm on a face: at 0.2 m from a joint, or on a shape of 40 mm.
constexpr double translation_tolerance_metres = 1e-5;
constexpr double rotation_tolerance_radians = 1e-4;
constexpr double scale_tolerance = 1e-4;
constexpr double weight_tolerance = 5e-4;

struct ModelTracks {
    Layers::Animated translation, rotation, scale;
    Vec3d rest_degrees;
};

/// One take's curves, read once for all the channels that are sampled from them.
struct Take {
    TakeTime time;
    std::vector<ModelTracks> models;
    std::vector<std::vector<Layers::Animated>> sliders; ///< For each mesh.
    std::vector<const Curve*> curves;
};

TakeTime time_of(const Document& document, const Object& stack, std::span<const Curve* const> curves) {
    TakeTime time{stack.number("LocalStart"), stack.number("LocalStop"), ticks_per_second(document),
                  frames_per_second(document.settings().number("TimeMode"),
                                    document.settings().number("CustomFrameRate"))};
    for (const Record& take : document["Takes"].children)
        if (time.stop <= time.start && take.name == "Take" && document.decoded(take.text()) == stack.name) {
            time.start = take["LocalTime"].real(0);
            time.stop = take["LocalTime"].real(1);
        }
    if (!std::isfinite(time.stop - time.start)) fail("its span is not a finite number");
    if (time.stop > time.start) return time;
    time.stop = time.start;
    for (const Curve* curve : curves) time.stop = std::max(time.stop, curve->keys.back().time);
    return time;
}

Take read_take(const Document& document, const Object& stack, const Layers& layers,
               const Hierarchy& hierarchy, std::span<const std::vector<Slider>> sliders) {
    Take take{.models = std::vector<ModelTracks>(hierarchy.models.size())};
    parallel_for(hierarchy.models.size(), [&](std::size_t m) {
        const Model& model = hierarchy.models[m];
        const Vec3d degrees = model.object->vector("Lcl Rotation");
        take.models[m] = {layers.animated(*model.object, "Lcl Translation", model.rest.translation),
                          layers.animated(*model.object, "Lcl Rotation", degrees),
                          layers.animated(*model.object, "Lcl Scaling", model.rest.scale), degrees};
    });
    for (const std::vector<Slider>& list : sliders) {
        std::vector<Layers::Animated>& animated = take.sliders.emplace_back();
        for (const Slider& slider : list)
            animated.push_back(layers.animated(*slider.owner, slider.property, {slider.rest_percent, 0, 0}));
    }
    for (const ModelTracks& model : take.models)
        for (const auto* animated : {&model.translation, &model.rotation, &model.scale})
            animated->list_curves(take.curves);
    for (const auto& list : take.sliders)
        for (const Layers::Animated& animated : list) animated.list_curves(take.curves);
    take.time = time_of(document, stack, take.curves);
    return take;
}

std::vector<float> numbers_of(const Transform& transform, Property property) {
    const Quat& q = transform.rotation;
    if (property == Property::rotation) return {float(q.x), float(q.y), float(q.z), float(q.w)};
    const Vec3 v = to_float(property == Property::scale ? transform.scale : transform.translation);
    return {v.x, v.y, v.z};
}

std::vector<Channel> transform_channels(const Take& take, const Hierarchy& hierarchy, int index,
                                        double parent_stretch, Budget& budget) {
    std::vector<const Curve*> curves;
    const ModelTracks& own = take.models[index];
    bool is_animated = !own.translation.tracks.empty() || !own.rotation.tracks.empty();
    own.translation.list_curves(curves);
    own.rotation.list_curves(curves);
    for (const int model : models_that_place(hierarchy, index)) {
        take.models[model].scale.list_curves(curves);
        is_animated = is_animated || !take.models[model].scale.tracks.empty();
    }
    if (!is_animated) return {};

    // The three channels ask for mostly the same times.
    std::unordered_map<double, Placement> known;
    const auto placement_at = [&](double time) -> const Placement& {
        const auto [entry, is_new] = known.try_emplace(time);
        if (is_new)
            entry->second = place(hierarchy, index, [&](int m) {
                const Model& model = hierarchy.models[m];
                const ModelTracks& tracks = take.models[m];
                Motion motion{.scale = tracks.scale.scale_at(time, model.rest.scale)};
                if (m != index) return motion; // Of an ancestor, only the scale counts.
                motion.translation = tracks.translation.plain_at(time, model.rest.translation);
                motion.rotation =
                    tracks.rotation.rotation_at(time, tracks.rest_degrees, model.rotation_order);
                return motion;
            });
        return entry->second;
    };
    const std::vector<double> times = sample_times(take.time, curves, budget);
    std::vector<Channel> channels;
    for (const int node : {index, hierarchy.models[index].helper_node})
        for (const auto& [property, tolerance] :
             {std::pair{Property::translation, translation_tolerance_metres / parent_stretch},
              {Property::rotation, rotation_tolerance_radians},
              {Property::scale, scale_tolerance}}) {
            if (node == none) continue;
            const auto value_at = [&, property = property](double time) {
                return numbers_of(node == index ? placement_at(time).own : placement_at(time).helper,
                                  property);
            };
            channels.push_back(sample_channel(take.time, times, property, tolerance, value_at, budget));
            channels.back().node = node;
        }
    return channels;
}

/// Adds the moments when a slider passes an in-between or zero, where the targets' weights have corners.
void add_crossings(std::vector<double>& times, const Mesh& mesh,
                   const std::function<double(int, double)>& slider_at) {
    const std::size_t count = times.size();
    for (const Target& target : mesh.targets) {
        if (target.in_between_of == none) continue;
        for (const double stop : {0.0, static_cast<double>(target.in_between_at), 1.0}) {
            const auto beyond = [&](double time) { return slider_at(target.in_between_of, time) - stop; };
            for (std::size_t i = 1; i < count; ++i) {
                double early = times[i - 1], late = times[i];
                const double side = beyond(early);
                if (side * beyond(late) >= 0) continue;
                for (int halvings = 0; halvings < 20; ++halvings)
                    (beyond((early + late) / 2) * side > 0 ? early : late) = (early + late) / 2;
                times.push_back(late);
            }
        }
    }
    std::ranges::sort(times);
}

std::vector<Channel> weight_channels(const Take& take, const Asset& asset, int node,
                                     std::span<const std::vector<Slider>> sliders, Budget& budget) {
    const int mesh_index = asset.nodes[node].mesh;
    if (mesh_index == none) return {};
    const Mesh& mesh = asset.meshes[mesh_index];
    const std::vector<Layers::Animated>& animated = take.sliders[mesh_index];
    if (std::ranges::all_of(animated, [](const Layers::Animated& one) { return one.tracks.empty(); }))
        return {};

    std::vector<const Curve*> curves;
    for (const Layers::Animated& one : animated) one.list_curves(curves);
    const auto slider_at = [&](int slider, double time) {
        return animated[slider].plain_at(time, {sliders[mesh_index][slider].rest_percent, 0, 0}).x / 100;
    };
    std::vector<double> times = sample_times(take.time, curves, budget);
    add_crossings(times, mesh, slider_at);
    const auto weights_at = [&](double time) {
        std::vector<float> weights(mesh.targets.size());
        for (std::size_t s = 0; s < animated.size(); ++s)
            weights[s] = static_cast<float>(slider_at(static_cast<int>(s), time));
        apply_in_betweens(mesh.targets, weights);
        return weights;
    };
    Channel channel =
        sample_channel(take.time, times, Property::weights, weight_tolerance, weights_at, budget);
    channel.node = node;
    return {std::move(channel)};
}

Clip sample_take(const Take& take, const Hierarchy& hierarchy, const Asset& asset,
                 std::span<const std::vector<Slider>> sliders, Budget& budget) {
    const Pose rest = default_pose(asset);
    const std::vector<Mat4> world = world_matrices(asset, rest);
    std::vector<std::vector<Channel>> lists(2 * hierarchy.models.size());
    parallel_for(lists.size(), [&](std::size_t i) {
        const int model = static_cast<int>(i / 2), parent = hierarchy.models[model].parent;
        const double stretch = parent == none ? 1 : std::max(largest_stretch(world[parent]), 1e-3);
        lists[i] = i % 2 == 0 ? transform_channels(take, hierarchy, model, stretch, budget)
                              : weight_channels(take, asset, model, sliders, budget);
    });
    Clip clip;
    std::optional<Channel> first_idle;
    for (std::vector<Channel>& list : lists)
        for (Channel& channel : list) {
            if (!is_idle(channel, rest))
                clip.channels.push_back(std::move(channel));
            else if (!first_idle)
                first_idle = std::move(channel);
        }
    // A take that is keyed but holds still is a clip all the same, and a clip needs a channel.
    if (clip.channels.empty() && first_idle && !take.curves.empty())
        clip.channels.push_back(std::move(*first_idle));
    return clip;
}

} // namespace

bool is_idle(const Channel& channel, const Pose& rest) {
    constexpr double rounding = 1e-6;
    const std::vector<float> still = channel.property == Property::weights
                                         ? rest.weights[channel.node]
                                         : numbers_of(rest.transforms[channel.node], channel.property);
    for (std::size_t key = 0; key < channel.times.size(); ++key)
        if (key_error(channel.property, still, still, 0,
                      std::span(channel.values).subspan(key * channel.width, channel.width)) > rounding)
            return false;
    return true;
}

void add_takes(const Document& document, const Hierarchy& hierarchy,
               std::span<const std::vector<Slider>> sliders, Loaded& loaded) {
    for (const Object& stack : document.objects()) {
        if (stack.kind != "AnimationStack") continue;
        const std::string label = fmt::format("take \"{}\"", printable(stack.name));
        try {
            const Layers layers(document, stack);
            Clip clip = sample_take(read_take(document, stack, layers, hierarchy, sliders), hierarchy,
                                    loaded.asset, sliders, document.budget());
            clip.name = stack.name;
            if (clip.channels.empty())
                loaded.notes.push_back({Note::Kind::info, "fbx/empty-take",
                                        label + " has no keys on nodes or shapes, so it makes no clip"});
            else
                loaded.asset.clips.push_back(std::move(clip));
            if (layers.used_count() > 1)
                loaded.notes.push_back(
                    {Note::Kind::loss, "fbx/layers",
                     fmt::format("{}: its {} layers were merged into one clip", label, layers.used_count())});
        } catch (const Error& error) {
            fail(error.code(), "{}: {}", label, error.what());
        }
    }
}

std::vector<morphkit::Take> loose_curves(const Document& document) {
    struct Loose {
        std::string name;
        Layers::Animated animated;
        double scale;
    };
    std::vector<morphkit::Take> takes;
    for (const Object& stack : document.objects()) {
        if (stack.kind != "AnimationStack") continue;
        const Layers layers(document, stack);
        std::vector<Loose> found;
        for (const Object& object : document.objects()) {
            if (object.subtype == "BlendShapeChannel")
                found.push_back({object.name, layers.animated(object, "DeformPercent", {}), 0.01});
            for (const Record& property : object["Properties70"].children)
                if (object.kind == "Model" && property.text(3).find('U') != std::string_view::npos &&
                    property.values.size() > first_property_value)
                    found.push_back(
                        {document.decoded(property.text()), layers.animated(object, property.text(), {}), 1});
        }
        std::erase_if(found, [](const Loose& each) { return each.animated.tracks.empty(); });
        std::vector<const Curve*> curves;
        for (const Loose& each : found) each.animated.list_curves(curves);
        if (curves.empty()) continue;
        const TakeTime time = time_of(document, stack, curves);
        std::vector<double> ticks = sample_times(time, curves, document.budget());
        ticks.erase(std::unique(ticks.begin(), ticks.end(),
                                [&](double a, double b) { return b - a < 1e-4 * time.ticks_per_second; }),
                    ticks.end());
        document.budget().take(ticks.size(), found.size() * sizeof(float));
        morphkit::Take& take = takes.emplace_back(morphkit::Take{stack.name});
        for (const double tick : ticks) take.times.push_back((tick - time.start) / time.ticks_per_second);
        for (const auto& [name, animated, scale] : found) {
            if (std::ranges::count(take.curves, name, &morphkit::Curve::name) > 0) continue;
            take.curves.push_back({name});
            for (const double tick : ticks)
                take.curves.back().values.push_back(
                    static_cast<float>(animated.plain_at(tick, {}).x * scale));
        }
    }
    return takes;
}

} // namespace morphkit::fbx
