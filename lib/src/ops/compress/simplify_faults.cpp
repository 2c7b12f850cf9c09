#include "ops/compress/simplify_faults.hpp"

#include <algorithm>

#include "base/core/parallel.hpp"
#include "model/rig/edit_targets.hpp"

namespace morphkit {
namespace {

std::array<std::uint32_t, 3> sorted_corners(const std::uint32_t* corners) {
    std::array sorted{corners[0], corners[1], corners[2]};
    std::ranges::sort(sorted);
    return sorted;
}

Vec3 area_of(std::span<const Vec3> positions, const std::uint32_t* corners) {
    return cross(positions[corners[1]] - positions[corners[0]],
                 positions[corners[2]] - positions[corners[0]]);
}

} // namespace

SimplifyJudge::SimplifyJudge(const Face& face, std::span<const std::uint32_t> full)
    : rig_(face.rig), full_(full.begin(), full.end()), smooth_(weld_by_position(face.rig.positions)) {
    part_at_creases(smooth_, rig_.normals);
    for (const FlatShape& shape : rig_.shapes)
        poses_.push_back({shape.deltas.vertices, shape.deltas.positions});
    for (const FaceShape& shape : face.shapes.all)
        if (side_of(*shape.standard) == Side::left && !is_sideways(*shape.standard) && shape.peak > 0)
            poses_.push_back(add_shapes(shape.deltas, face.shapes[mirror_of(*shape.standard)].deltas));
    for (std::size_t i = 0; i < full.size(); i += 3) old_triangles_.insert(sorted_corners(&full[i]));
}

SimplifyJudge::Distances SimplifyJudge::distances(std::span<const std::uint32_t> reduced) const {
    Bytes is_removed(rig_.positions.size());
    for (const std::uint32_t v : full_) is_removed[v] = 1;
    for (const std::uint32_t v : reduced) is_removed[v] = 0;
    const TriangleTree resting(rig_.positions, reduced);
    std::vector<std::vector<std::pair<std::uint32_t, float>>> by_pose(rig_.shapes.size() + 1);
    std::vector<SurfacePoint> under(rig_.positions.size());
    for (std::uint32_t v = 0; v < is_removed.size(); ++v) {
        if (is_removed[v] == 0) continue;
        const SurfaceHit hit = resting.closest(rig_.positions[v]).value_or(SurfaceHit());
        under[v] = hit.point;
        by_pose[0].emplace_back(v, hit.distance);
    }
    parallel_for(rig_.shapes.size(), [&](std::size_t s) {
        if (poses_[s].vertices.empty()) return;
        const std::vector<Vec3> positions = displaced(rig_.positions, poses_[s]);
        const TriangleTree tree(positions, reduced);
        const auto moves = [&](std::uint32_t v) { return positions[v] != rig_.positions[v]; };
        for (const auto& [v, at_rest] : by_pose[0])
            if (moves(v) || std::ranges::any_of(under[v].vertices, moves))
                by_pose[s + 1].emplace_back(v, tree.closest(positions[v]).value_or(SurfaceHit()).distance);
    });
    Distances found{std::vector<float>(rig_.positions.size())};
    for (int pose = 0; pose < std::ssize(by_pose); ++pose)
        for (const auto& [v, distance] : by_pose[pose]) {
            found.of_vertex[v] = std::max(found.of_vertex[v], distance);
            if (distance > found.worst) found = {std::move(found.of_vertex), distance, pose - 1};
        }
    return found;
}

std::vector<std::array<std::uint32_t, 3>>
SimplifyJudge::flipped(std::span<const std::uint32_t> reduced) const {
    // One that stands on edge is as good as flipped, once its corners are rounded.
    constexpr float least_cosine = 0.05F;
    std::vector<std::array<std::uint32_t, 3>> made;
    for (std::size_t i = 0; i < reduced.size(); i += 3)
        if (!old_triangles_.contains(sorted_corners(&reduced[i])))
            made.push_back({reduced[i], reduced[i + 1], reduced[i + 2]});
    std::vector<std::vector<std::size_t>> by_pose(poses_.size() + 1);
    parallel_for(by_pose.size(), [&](std::size_t p) {
        const std::vector<Vec3> positions =
            displaced(rig_.positions, p < poses_.size() ? poses_[p] : Shape());
        std::vector<Vec3> normals(smooth_.point_count);
        for (std::size_t i = 0; i < full_.size(); i += 3) {
            const Vec3 area = area_of(positions, &full_[i]);
            for (std::size_t k = 0; k < 3; ++k) normals[smooth_.point_of[full_[i + k]]] += area;
        }
        for (std::size_t t = 0; t < made.size(); ++t) {
            const Vec3 facing = normalized(area_of(positions, made[t].data()));
            if (std::ranges::all_of(made[t], [&](std::uint32_t v) {
                    const Vec3 normal = normals[smooth_.point_of[v]];
                    return dot(facing, normal) < least_cosine * length(normal);
                }))
                by_pose[p].push_back(t);
        }
    });
    std::set<std::array<std::uint32_t, 3>> found;
    for (const std::vector<std::size_t>& triangles : by_pose)
        for (const std::size_t t : triangles) found.insert(made[t]);
    return {found.begin(), found.end()};
}

} // namespace morphkit
