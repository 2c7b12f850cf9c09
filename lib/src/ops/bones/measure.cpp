#include "ops/bones/measure.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "base/geometry/weld.hpp"
#include "model/rig/curves.hpp"

namespace morphkit::bones {
namespace {

/// A clip of more than two minutes is sampled more thinly.
constexpr double most_frames = 3600;

Errors combined(std::string name, std::span<const Errors> parts) {
    Errors all{std::move(name)};
    for (const Errors& part : parts) {
        all.mean_mm += part.mean_mm / static_cast<double>(parts.size());
        all.max_mm = std::max(all.max_mm, part.max_mm);
    }
    return all;
}

} // namespace

Comparison::Comparison(const FlatRig& rig) : rig_(&rig) {
    Welding welding = weld_by_position(rig.positions);
    for (const FlatShape& shape : rig.shapes)
        part_by_motion(welding, shape.deltas.vertices, shape.deltas.positions);
    std::vector<bool> is_listed(welding.point_count);
    for (const FlatPart& part : rig.parts)
        for (std::uint32_t v = part.first_vertex; v < part.first_vertex + part.vertex_count; ++v) {
            if (part.shapes.empty() || is_listed[welding.point_of[v]]) continue;
            is_listed[welding.point_of[v]] = true;
            vertices_.push_back(v);
        }
}

std::vector<Vec3> Comparison::positions(const Asset& asset, const Pose& pose) const {
    const std::vector<Mat4> world = world_matrices(asset, pose);
    std::vector<Vec3> all = rig_->positions;
    for (const FlatPart& part : rig_->parts) {
        if (part.shapes.empty()) continue;
        const VertexSet& set = asset.meshes[part.mesh].vertex_sets[part.vertex_set];
        std::ranges::copy(posed_positions(set, pose.weights[part.node], {asset, world, part.node, set}),
                          all.begin() + part.first_vertex);
    }
    return all;
}

Distance Comparison::distance(std::span<const Vec3> wanted, std::span<const Vec3> got) const {
    Distance distance;
    for (const std::uint32_t v : vertices_) distance.add(wanted[v] - got[v]);
    return distance;
}

Errors Comparison::errors(std::string name, std::span<const Vec3> wanted, std::span<const Vec3> got) const {
    const Distance apart = distance(wanted, got);
    return {std::move(name), apart.mean_mm(), apart.max_mm()};
}

Errors Comparison::clip_errors(const Asset& asset, const Clip& clip,
                               const std::function<std::vector<Vec3>(double seconds)>& wanted) const {
    const Distance apart = distance_over_clip(duration(clip), most_frames, [&](double seconds) {
        return distance(wanted(seconds), positions(asset, pose_at(asset, clip, seconds)));
    });
    return {clip.name, apart.mean_mm(), apart.max_mm()};
}

Errors overall_errors(const BonesResult& traded) {
    const auto worst = std::ranges::max_element(traded.shapes, {}, &Errors::max_mm);
    return combined(worst == traded.shapes.end() ? "" : worst->name, traded.shapes);
}

std::string listed(std::vector<std::string> names) {
    constexpr std::size_t most_shown = 5;
    const std::size_t more = names.size() - std::min(names.size(), most_shown);
    names.resize(names.size() - more);
    return printable(joined(names)) + (more > 0 ? fmt::format(" and {} more", more) : "");
}

Errors clip_errors(const Asset& jointed, const Clip& baked, const Asset& shaped, const Clip& clip) {
    const FlatRig rig = flatten(shaped);
    const Comparison comparison(rig);
    return comparison.clip_errors(jointed, baked, [&](double seconds) {
        return comparison.positions(shaped, pose_at(shaped, clip, seconds));
    });
}

} // namespace morphkit::bones
