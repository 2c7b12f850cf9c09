#include "rig/point_layout.hpp"

#include <algorithm>

namespace morphkit {

PointLayout point_layout(const Asset& asset, const FlatRig& rig) {
    PointLayout layout{.point_of_vertex = std::vector<std::uint32_t>(rig.positions.size())};
    for (std::size_t first = 0, end = 0; first < rig.parts.size(); first = end) {
        const std::vector<VertexSet>& sets = asset.meshes[rig.parts[first].mesh].vertex_sets;
        const bool has_sources =
            std::ranges::none_of(sets, [](const VertexSet& set) { return set.source_points.empty(); });
        std::vector<std::pair<std::uint32_t, std::uint32_t>> keyed;
        for (; end < rig.parts.size() && rig.parts[end].node == rig.parts[first].node; ++end) {
            const FlatPart& part = rig.parts[end];
            for (std::uint32_t v = 0; v < part.vertex_count; ++v)
                keyed.emplace_back(has_sources ? sets[part.vertex_set].source_points[v]
                                               : part.first_vertex + v,
                                   part.first_vertex + v);
        }
        std::ranges::sort(keyed);
        for (std::size_t i = 0; i < keyed.size(); ++i) {
            if (i == 0 || keyed[i].first != keyed[i - 1].first)
                layout.vertex_of_point.push_back(keyed[i].second);
            layout.point_of_vertex[keyed[i].second] =
                static_cast<std::uint32_t>(layout.vertex_of_point.size() - 1);
        }
    }
    return layout;
}

std::vector<Vec3> points_of(const PointLayout& layout, std::span<const Vec3> positions) {
    std::vector<Vec3> points;
    points.reserve(layout.vertex_of_point.size());
    for (const std::uint32_t vertex : layout.vertex_of_point) points.push_back(positions[vertex]);
    return points;
}

std::vector<Vec3> posed_positions(const Asset& asset, const FlatRig& rig, const Pose& pose) {
    const std::vector<Mat4> world = world_matrices(asset, pose);
    std::vector<Vec3> positions;
    positions.reserve(rig.positions.size());
    for (const FlatPart& part : rig.parts) {
        const VertexSet& set = asset.meshes[part.mesh].vertex_sets[part.vertex_set];
        const std::vector<Vec3> posed =
            posed_positions(set, pose.weights[part.node], {asset, world, part.node, set});
        positions.insert(positions.end(), posed.begin(), posed.end());
    }
    return positions;
}

} // namespace morphkit
