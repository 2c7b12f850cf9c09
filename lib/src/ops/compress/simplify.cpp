// Quadric edge collapse with attributes (Hoppe, "New quadric metric for simplifying meshes with appearance
// attributes", 1999), as meshoptimizer has it. That bounds a mean, so the worst places are then locked.
#include "ops/compress/simplify.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <meshoptimizer.h>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"
#include "face/face.hpp"
#include "model/rig/shapes.hpp"
#include "ops/compress/motion_attributes.hpp"

namespace morphkit {
namespace {

using Triangles = std::vector<std::uint32_t>;

/// The parts to simplify: one for each primitive of triangles, at the first node that draws it.
std::vector<const FlatPart*> distinct_parts(const Asset& asset, const FlatRig& rig) {
    std::vector<const FlatPart*> parts;
    std::set<std::pair<int, std::uint32_t>> seen;
    for (const FlatPart& part : rig.parts)
        if (asset.meshes[part.mesh].primitives[part.vertex_set].topology == Topology::triangles &&
            seen.emplace(part.mesh, part.vertex_set).second)
            parts.push_back(&part);
    return parts;
}

Bytes contact_locks(const Face& face) {
    Bytes is_locked(face.rig.positions.size());
    if (!face.anatomy) return is_locked;
    for (const std::vector<Contact>* contacts :
         {&face.anatomy->lips.contacts, &face.anatomy->eyes[0].lids.contacts,
          &face.anatomy->eyes[1].lids.contacts})
        for (const Contact& contact : *contacts)
            for (const SurfacePoint& side : {contact.upper, contact.lower})
                is_locked[side.nearest_vertex()] = 1;
    return is_locked;
}

/// How far each corner of `from` is from the surface `to`, at its worst over rest and each shape.
struct PosedDistances {
    std::vector<float> of_vertex;
    float worst = 0;
    int worst_shape = none;
};

PosedDistances posed_distances(const FlatRig& rig, const Triangles& full, const Triangles& reduced) {
    Bytes is_removed(rig.positions.size());
    for (const std::uint32_t v : full) is_removed[v] = 1;
    for (const std::uint32_t v : reduced) is_removed[v] = 0;
    const TriangleTree resting(rig.positions, reduced);
    std::vector<std::vector<std::pair<std::uint32_t, float>>> by_pose(rig.shapes.size() + 1);
    std::vector<SurfacePoint> under(rig.positions.size());
    for (std::uint32_t v = 0; v < is_removed.size(); ++v) {
        if (is_removed[v] == 0) continue;
        const SurfaceHit hit = resting.closest(rig.positions[v]).value_or(SurfaceHit());
        under[v] = hit.point;
        by_pose[0].emplace_back(v, hit.distance);
    }
    parallel_for(rig.shapes.size(), [&](std::size_t s) {
        const Shape& shape = rig.shapes[s].deltas;
        if (shape.vertices.empty()) return;
        const std::vector<Vec3> positions = displaced(rig.positions, shape);
        const TriangleTree tree(positions, reduced);
        const auto moves = [&](std::uint32_t v) { return positions[v] != rig.positions[v]; };
        for (const auto& [v, at_rest] : by_pose[0])
            if (moves(v) || std::ranges::any_of(under[v].vertices, moves))
                by_pose[s + 1].emplace_back(v, tree.closest(positions[v]).value_or(SurfaceHit()).distance);
    });
    PosedDistances distances{std::vector<float>(rig.positions.size())};
    for (int pose = 0; pose < std::ssize(by_pose); ++pose)
        for (const auto& [v, distance] : by_pose[pose]) {
            distances.of_vertex[v] = std::max(distances.of_vertex[v], distance);
            if (distance > distances.worst) distances = {std::move(distances.of_vertex), distance, pose - 1};
        }
    return distances;
}

Triangles collapse([[maybe_unused]] const FlatRig& rig, [[maybe_unused]] const Triangles& full,
                   [[maybe_unused]] std::span<const float> attributes,
                   [[maybe_unused]] const Bytes& is_locked, [[maybe_unused]] std::size_t corners) {
#if MESHOPTIMIZER_VERSION >= 220
    // Against positions, which meshoptimizer scales to a unit box.
    constexpr float motion_weight = 8;
    const float* positions = &rig.positions[0].x;
    const std::vector<float> weights(
        motion_attribute_count,
        motion_weight / meshopt_simplifyScale(positions, rig.positions.size(), sizeof(Vec3)));
    Triangles reduced(full.size());
    reduced.resize(meshopt_simplifyWithAttributes(reduced.data(), full.data(), full.size(), positions,
                                                  rig.positions.size(), sizeof(Vec3), attributes.data(),
                                                  motion_attribute_count * sizeof(float), weights.data(),
                                                  weights.size(), is_locked.data(), corners, 1, 0, nullptr));
    return reduced;
#else
    fail(ErrorCode::unsupported, "simplifying needs a build with meshoptimizer 0.22 or later");
#endif
}

/// Locks the worst vertex of each neighbourhood that is nearly as far off as the worst of all.
void lock_worst(const FlatRig& rig, const PosedDistances& distances, Bytes& is_locked) {
    constexpr float near_worst = 0.7F, neighbourhood = 4;
    std::vector<std::uint32_t> far, chosen;
    for (std::uint32_t v = 0; v < is_locked.size(); ++v)
        if (distances.of_vertex[v] > near_worst * distances.worst) far.push_back(v);
    std::ranges::stable_sort(far, std::greater<>(), [&](std::uint32_t v) { return distances.of_vertex[v]; });
    for (const std::uint32_t v : far) {
        const auto is_near = [&](std::uint32_t other) {
            return length(rig.positions[v] - rig.positions[other]) < neighbourhood * distances.worst;
        };
        if (std::ranges::any_of(chosen, is_near)) continue;
        chosen.push_back(v);
        is_locked[v] = 1;
    }
}

void install(Asset& asset, const FlatRig& rig, std::span<const FlatPart* const> parts,
             const Triangles& reduced) {
    const auto indices_of = [&](const FlatPart& part) -> Triangles& {
        return asset.meshes[part.mesh].primitives[part.vertex_set].indices;
    };
    std::vector<Triangles> first_triangles;
    for (const FlatPart* part : parts) first_triangles.push_back(std::exchange(indices_of(*part), {}));
    for (std::size_t at = 0; at < reduced.size(); ++at) {
        const FlatPart& part = part_of(rig, reduced[at - at % 3]);
        if (&part != &part_of(rig, reduced[at]))
            fail("simplifying joined two meshes, so nothing was written");
        indices_of(part).push_back(reduced[at] - part.first_vertex);
    }
    // glTF has no empty primitive.
    for (std::size_t p = 0; p < parts.size(); ++p)
        if (indices_of(*parts[p]).empty())
            indices_of(*parts[p]).assign(first_triangles[p].begin(),
                                         first_triangles[p].begin() +
                                             std::min<std::ptrdiff_t>(3, std::ssize(first_triangles[p])));
    for (const int mesh : drawn_meshes(rig)) unshare_vertex_sets(asset.meshes[mesh]);
}

} // namespace

bool can_simplify() {
    return MESHOPTIMIZER_VERSION >= 220;
}

Simplification simplify(Asset& asset, double ratio, const FaceHints& hints) {
    for (Mesh& mesh : asset.meshes) unshare_vertex_sets(mesh);
    const Face face = whole_asset_face(asset, hints);
    const FlatRig& rig = face.rig;
    const std::vector<const FlatPart*> parts = distinct_parts(asset, rig);
    Triangles full;
    for (const FlatPart* part : parts)
        for (const std::uint32_t v : asset.meshes[part->mesh].primitives[part->vertex_set].indices)
            full.push_back(part->first_vertex + v);
    if (full.empty()) return {};

    const std::vector<float> attributes = motion_attributes(asset, rig);
    const std::size_t corners =
        3 * std::max<std::size_t>(1, static_cast<std::size_t>(ratio * double(full.size()) / 3));
    Bytes is_locked = contact_locks(face);
    Triangles best;
    PosedDistances least;
    constexpr int rounds = 12;
    for (int round = 0; round < rounds; ++round) {
        Triangles reduced = collapse(rig, full, attributes, is_locked, corners);
        if (round > 0 && reduced.size() > std::max(best.size(), corners)) break;
        PosedDistances distances = posed_distances(rig, full, reduced);
        lock_worst(rig, distances, is_locked);
        if (round > 0 && distances.worst >= least.worst) continue;
        best = std::move(reduced);
        least = std::move(distances);
    }
    install(asset, rig, parts, best);
    return {full.size() / 3, best.size() / 3, mm_per_metre * least.worst,
            least.worst_shape == none ? "" : rig.shapes[least.worst_shape].name};
}

} // namespace morphkit
