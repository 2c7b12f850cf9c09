#include "face/measure/gap_model.hpp"

#include <algorithm>

#include "face/measure/gaps.hpp"

namespace morphkit {
namespace {

GapModel model_of(const FlatRig& rig, const Anatomy& anatomy, const FaceShapes& shapes,
                  std::span<const Contact> contacts) {
    const auto height = [&](auto value_at) {
        return anatomy.frame.vector_to_face(edge_separation(contacts, value_at)).y;
    };
    GapModel model{height([&](const SurfacePoint& point) { return point.in(rig.positions); })};
    for (const FaceShape& shape : shapes.all)
        if (const float opening =
                height([&](const SurfacePoint& point) { return delta_at(shape.deltas, point); });
            opening != 0)
            model.openings[shape.name()] = opening;
    return model;
}

} // namespace

std::vector<float> GapModel::gaps(const Take& take) const {
    std::vector<float> heights(take.times.size(), at_rest);
    for (const auto& [name, opening] : openings)
        if (const Curve* curve = find_curve(take, name))
            for (std::size_t f = 0; f < heights.size(); ++f) heights[f] += opening * curve->values[f];
    return heights;
}

GapModel lip_model(const FlatRig& rig, const Anatomy& anatomy, const FaceShapes& shapes) {
    GapModel model = model_of(rig, anatomy, shapes, anatomy.lips.contacts);
    // The rims that meet need not be level, so the gap at rest is taken from what shows.
    model.at_rest = lip_gap(rig, anatomy, rig.positions).size;
    return model;
}

GapModel lid_model(const FlatRig& rig, const Anatomy& anatomy, const FaceShapes& shapes, const Eye& eye) {
    return model_of(rig, anatomy, shapes, eye.lids.contacts);
}

std::optional<GapModel> lip_to_teeth_model(const FlatRig& rig, const Anatomy& anatomy,
                                           const FaceShapes& shapes) {
    constexpr float incisors_half_width = 0.14F, incisors_depth = 0.4F;
    std::optional<std::uint32_t> edge;
    const auto at = [&](std::uint32_t v) { return anatomy.frame.to_face(rig.positions[v]); };
    for (const std::uint32_t v : vertices_of(anatomy, Tissue::upper_teeth))
        if (std::abs(at(v).x) < incisors_half_width && at(v).z > anatomy.mouth.z - incisors_depth &&
            (!edge || at(v).y < at(*edge).y))
            edge = v;
    if (!edge || anatomy.lips.contacts.empty()) return std::nullopt;
    std::vector<Contact> contacts;
    for (const Contact& lips : anatomy.lips.contacts)
        contacts.push_back({{{*edge, *edge, *edge}, {1, 0, 0}}, lips.lower});
    return model_of(rig, anatomy, shapes, contacts);
}

std::vector<std::size_t> find_dips(std::span<const double> times, std::span<const float> gaps,
                                   float nearly_shut, float least_dip) {
    constexpr double dip_s = 0.25;
    std::vector<std::size_t> frames;
    for (std::size_t f = 0; f < gaps.size(); ++f) {
        const auto at = gaps.begin() + static_cast<std::ptrdiff_t>(f);
        const auto first = gaps.begin() + (std::ranges::lower_bound(times, times[f] - dip_s) - times.begin());
        const auto end = gaps.begin() + (std::ranges::upper_bound(times, times[f] + dip_s) - times.begin());
        if (*at <= nearly_shut && std::min_element(first, end) == at &&
            std::min(*std::max_element(first, at + 1), *std::max_element(at, end)) >= *at + least_dip)
            frames.push_back(f);
    }
    return frames;
}

std::vector<std::size_t> find_lip_closures(std::span<const double> times, std::span<const float> gaps) {
    constexpr float nearly_shut = 0.06F, least_dip = 0.04F;
    return find_dips(times, gaps, nearly_shut, least_dip);
}

std::vector<Vec3> posed_at(const FlatRig& rig, const FaceShapes& shapes, const Take& take,
                           std::size_t frame) {
    std::vector<Vec3> positions = rig.positions;
    for (const FaceShape& shape : shapes.all)
        if (const Curve* curve = find_curve(take, shape.standard->name);
            curve != nullptr && curve->values[frame] != 0)
            for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i)
                positions[shape.deltas.vertices[i]] += shape.deltas.positions[i] * curve->values[frame];
    return positions;
}

} // namespace morphkit
