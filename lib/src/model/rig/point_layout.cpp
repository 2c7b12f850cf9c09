#include "model/rig/point_layout.hpp"

#include "base/geometry/transform.hpp"
#include "model/rig/source_polygons.hpp"
#include <algorithm>
#include <limits>

namespace morphkit {

std::size_t PointLayout::in_file(std::size_t point) const {
    const auto is_before = [&](const Unused& each) {
        return each.index - static_cast<std::size_t>(&each - unused.data()) <= point;
    };
    return point + static_cast<std::size_t>(std::ranges::partition_point(unused, is_before) - unused.begin());
}

PointLayout point_layout(const Asset& asset, const FlatRig& rig) {
    PointLayout layout{.point_of_vertex = std::vector<std::uint32_t>(rig.positions.size())};
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    for (std::size_t first = 0, end = 0; first < rig.parts.size(); first = end) {
        const FlatPart& lead = rig.parts[first];
        const SourceMesh* source = source_of(asset, asset.meshes[lead.mesh]);
        const auto is_in_run = [&](const FlatPart& part) {
            return part.node == lead.node || (source != nullptr && part.mesh != lead.mesh &&
                                              source_of(asset, asset.meshes[part.mesh]) == source);
        };
        std::vector<std::pair<std::uint32_t, std::uint32_t>> keyed;
        for (; end < rig.parts.size() && is_in_run(rig.parts[end]); ++end) {
            const FlatPart& part = rig.parts[end];
            const std::vector<VertexSet>& sets = asset.meshes[part.mesh].vertex_sets;
            const bool has_points =
                std::ranges::none_of(sets, [](const VertexSet& set) { return set.source_points.empty(); });
            for (std::uint32_t v = 0; v < part.vertex_count; ++v)
                keyed.emplace_back(has_points ? sets[part.vertex_set].source_points[v]
                                              : part.first_vertex + v,
                                   part.first_vertex + v);
        }
        std::ranges::sort(keyed);
        const std::size_t first_point = layout.file_count();
        std::size_t next = 0;
        const auto add_unused_below = [&](std::size_t point) {
            for (; source != nullptr && next < std::min(point, source->points.size()); ++next)
                layout.unused.push_back(
                    {layout.file_count(), transform_point(world[lead.node], source->points[next])});
        };
        for (std::size_t i = 0; i < keyed.size(); ++i) {
            if (i == 0 || keyed[i].first != keyed[i - 1].first) {
                add_unused_below(keyed[i].first);
                ++next;
                layout.vertex_of_point.push_back(keyed[i].second);
            }
            layout.point_of_vertex[keyed[i].second] =
                static_cast<std::uint32_t>(layout.vertex_of_point.size() - 1);
        }
        add_unused_below(std::numeric_limits<std::size_t>::max());
        layout.runs.push_back({first, end, first_point, layout.file_count()});
    }
    return layout;
}

std::vector<Vec3> points_of(const PointLayout& layout, std::span<const Vec3> positions) {
    std::vector<Vec3> points(layout.file_count());
    for (std::size_t p = 0; p < layout.vertex_of_point.size(); ++p)
        points[layout.in_file(p)] = positions[layout.vertex_of_point[p]];
    for (const auto& [index, place] : layout.unused) points[index] = place;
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
