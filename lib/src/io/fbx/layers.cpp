#include "io/fbx/layers.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "io/fbx/hierarchy.hpp"

namespace morphkit::fbx {
namespace {

using Blend = Layers::Layer::Blend;

double weight_of(const Layers::Layer& layer, double time) {
    return layer.blend == Blend::replace ? 1 : std::clamp(layer.weight_percent.at(time).x / 100, 0.0, 1.0);
}

Vec3d blended(const Layers::Layer& layer, Vec3d below, Vec3d value, double time) {
    const double weight = weight_of(layer, time);
    return (layer.blend == Blend::add ? below : below * (1 - weight)) + value * weight;
}

double signed_power(double base, double exponent) {
    return exponent == 0 ? 1 : std::copysign(std::pow(std::abs(base), exponent), base);
}

} // namespace

Layers::Layers(const Document& document, const Object& stack) : document_(document) {
    for (const Object* object : stack.members_of("AnimationLayer")) {
        if (object->number("Mute") != 0) continue;
        const double mode = object->number("BlendMode");
        Layer layer{mode == 1   ? Blend::replace
                    : mode == 2 ? Blend::mix
                                : Blend::add,
                    object->number("RotationAccumulationMode") == 0,
                    object->number("ScaleAccumulationMode") == 0};
        layer.weight_percent.still.x = object->number("Weight", 100);
        bool is_used = false;
        for (const auto& [member, property] : object->members) {
            if (member->kind != "AnimationCurveNode") continue;
            if (property == "Weight")
                layer.weight_percent = read_track(document, *member, layer.weight_percent.still);
            layer_of_curve_node_.emplace(member, layers_.size());
            is_used = is_used || member->first_member("AnimationCurve") != nullptr;
        }
        used_count_ += is_used;
        layers_.push_back(std::move(layer));
    }
}

Layers::Animated Layers::animated(const Object& owner, std::string_view property, Vec3d rest) const {
    std::map<std::size_t, const Object*> curve_nodes;
    for (const Link& link : owner.members) {
        const auto found =
            link.property == property ? layer_of_curve_node_.find(link.object) : layer_of_curve_node_.end();
        if (found != layer_of_curve_node_.end()) curve_nodes.emplace(found->second, link.object);
    }
    Animated result{.starts_at_base = curve_nodes.contains(0)};
    for (const auto& [layer, curve_node] : curve_nodes)
        result.tracks.emplace_back(&layers_[layer], read_track(document_, *curve_node, rest));
    return result;
}

Vec3d Layers::Animated::plain_at(double time, Vec3d rest) const {
    Vec3d value = starts_at_base ? tracks[0].second.at(time) : rest;
    for (std::size_t i = starts_at_base ? 1 : 0; i < tracks.size(); ++i)
        value = blended(*tracks[i].first, value, tracks[i].second.at(time), time);
    return value;
}

Vec3d Layers::Animated::scale_at(double time, Vec3d rest) const {
    Vec3d scale = starts_at_base ? tracks[0].second.at(time) : rest;
    for (std::size_t i = starts_at_base ? 1 : 0; i < tracks.size(); ++i) {
        const Layer& layer = *tracks[i].first;
        const Vec3d value = tracks[i].second.at(time);
        if (!layer.multiplies_scale) {
            scale = blended(layer, scale, value, time);
            continue;
        }
        const double weight = weight_of(layer, time);
        for (std::size_t axis = 0; axis < 3; ++axis)
            scale[axis] = signed_power(scale[axis], layer.blend == Blend::add ? 1 : 1 - weight) *
                          signed_power(value[axis], weight);
    }
    return scale;
}

Quat Layers::Animated::rotation_at(double time, Vec3d rest_degrees, int order) const {
    // Layers that blend by channel work on the angles. Once one has blended whole rotations there are no
    // angles left, and those above it do the same.
    Vec3d degrees = starts_at_base ? tracks[0].second.at(time) : rest_degrees;
    std::size_t i = starts_at_base ? 1 : 0;
    for (; i < tracks.size() && !tracks[i].first->composes_rotation; ++i)
        degrees = blended(*tracks[i].first, degrees, tracks[i].second.at(time), time);
    Quat rotation = euler_rotation(degrees, order);
    for (; i < tracks.size(); ++i) {
        const Layer& layer = *tracks[i].first;
        const Quat value = euler_rotation(tracks[i].second.at(time), order);
        const double weight = weight_of(layer, time);
        rotation =
            layer.blend == Blend::add ? rotation * slerp({}, value, weight) : slerp(rotation, value, weight);
    }
    return rotation;
}

void Layers::Animated::list_curves(std::vector<const Curve*>& curves) const {
    for (const auto& [layer, track] : tracks)
        for (const Track* source : {&track, &layer->weight_percent})
            for (const Curve& curve : source->curves)
                if (!curve.keys.empty()) curves.push_back(&curve);
}

} // namespace morphkit::fbx
