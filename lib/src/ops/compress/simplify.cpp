// Quadric edge collapse with attributes (Hoppe, "New quadric metric for simplifying meshes with appearance
// attributes", 1999), as meshoptimizer has it. That bounds a mean, so the places that stray or flip are then
// locked.
#include "ops/compress/simplify.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <meshoptimizer.h>

#include "base/core/fail.hpp"
#include "base/geometry/transform.hpp"
#include "face/face.hpp"
#include "model/rig/shapes.hpp"
#include "ops/compress/motion_attributes.hpp"
#include "ops/compress/simplify_faults.hpp"
#include "ops/compress/watched_vertices.hpp"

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

/// The surface as meshoptimizer gets it. The face is a magnified copy, so that an error there counts for
/// more.
class Collapser {
public:
    /// How much further the body may stray than the face.
    static constexpr float magnification = 8;

    Collapser(const Face& face, const Triangles& full)
        : rig_(face.rig), count_(static_cast<std::uint32_t>(rig_.positions.size())),
          points_(weld_by_position(rig_.positions)), positions_(rig_.positions),
          attributes_(motion_attributes(*face.asset, rig_)), triangles_(full), is_face_(count_),
          is_locked_(points_.point_count), around_(points_.point_count) {
        const Bounds bounds = bounds_of(rig_.positions);
        const Vec3 aside = bounds.max + bounds.size() / 8;
        for (const Vec3 position : rig_.positions)
            positions_.push_back(aside + (position - bounds.min) * magnification);
        attributes_.reserve(2 * attributes_.size());
        for (std::size_t i = 0, size = attributes_.size(); i < size; ++i)
            attributes_.push_back(magnification * attributes_[i]);

        const std::vector<bool> is_seen = watched_vertices(face);
        Bytes sides(points_.point_count);
        for (std::size_t i = 0; i < full.size(); i += 3) {
            const bool is_face = is_seen[full[i]] || is_seen[full[i + 1]] || is_seen[full[i + 2]];
            for (std::size_t k = 0; k < 3; ++k) {
                const std::uint32_t v = full[i + k];
                sides[points_.point_of[v]] |= is_face ? 1 : 2;
                if (is_face) triangles_[i + k] += count_;
                is_face_[v] = is_face_[v] || is_face;
                around_[points_.point_of[v]].insert(around_[points_.point_of[v]].end(),
                                                    {full[i + (k + 1) % 3], full[i + (k + 2) % 3]});
            }
        }
        const Bytes contacts = contact_locks(face);
        for (std::uint32_t v = 0; v < count_; ++v)
            if (contacts[v] != 0 || sides[points_.point_of[v]] == 3) lock(v);
    }

    Triangles operator()([[maybe_unused]] std::size_t corners) const {
#if MESHOPTIMIZER_VERSION >= 220
        // Against positions, which meshoptimizer scales to a unit box.
        constexpr float motion_weight = 8;
        const float* positions = &positions_[0].x;
        const std::vector<float> weights(
            motion_attribute_count,
            motion_weight / meshopt_simplifyScale(positions, positions_.size(), sizeof(Vec3)));
        Bytes locks(positions_.size());
        for (std::size_t v = 0; v < locks.size(); ++v) locks[v] = is_locked_[points_.point_of[v % count_]];
        Triangles reduced(triangles_.size());
        reduced.resize(meshopt_simplifyWithAttributes(
            reduced.data(), triangles_.data(), triangles_.size(), positions, positions_.size(), sizeof(Vec3),
            attributes_.data(), motion_attribute_count * sizeof(float), weights.data(), weights.size(),
            locks.data(), corners, 1, 0, nullptr));
        for (std::uint32_t& v : reduced) v %= count_;
        return reduced;
#else
        fail(ErrorCode::unsupported, "simplifying needs a build with meshoptimizer 0.22 or later");
#endif
    }

    bool is_face(std::uint32_t v) const {
        return is_face_[v];
    }

    /// Locks the worst vertex of each neighbourhood that is nearly as far off as the worst of all. Returns
    /// that, as an error of the body.
    float lock_strays(std::span<const float> distances) {
        constexpr float near_worst = 0.8F, neighbourhood = 4;
        const auto error = [&](std::uint32_t v) { return distances[v] * (is_face_[v] ? magnification : 1); };
        float worst = 0;
        for (std::uint32_t v = 0; v < count_; ++v) worst = std::max(worst, error(v));
        std::vector<std::uint32_t> far, chosen;
        for (std::uint32_t v = 0; v < count_; ++v)
            if (error(v) > near_worst * worst) far.push_back(v);
        std::ranges::stable_sort(far, std::greater<>(), error);
        for (const std::uint32_t v : far) {
            const auto is_near = [&](std::uint32_t other) {
                return length(rig_.positions[v] - rig_.positions[other]) < neighbourhood * distances[v];
            };
            if (std::ranges::none_of(chosen, is_near)) lock(chosen.emplace_back(v));
        }
        return worst;
    }

    /// For each triangle, locks the removed vertex beside it that is nearest to its middle, or else all that
    /// are near.
    void lock_flipped(std::span<const std::array<std::uint32_t, 3>> flipped, const Triangles& reduced) {
        Bytes stays = is_locked_;
        for (const std::uint32_t v : reduced) stays[points_.point_of[v]] = 1;
        for (const auto& corners : flipped) {
            const Vec3 middle =
                (rig_.positions[corners[0]] + rig_.positions[corners[1]] + rig_.positions[corners[2]]) / 3;
            std::pair nearest{std::numeric_limits<float>::max(), corners[0]};
            for (const std::uint32_t corner : corners)
                for (const std::uint32_t v : around_[points_.point_of[corner]])
                    if (stays[points_.point_of[v]] == 0)
                        nearest = std::min(nearest, {length(rig_.positions[v] - middle), v});
            if (nearest.second == corners[0])
                for (const std::uint32_t corner : corners)
                    for (const std::uint32_t v : around_[points_.point_of[corner]])
                        for (const std::uint32_t further : around_[points_.point_of[v]]) lock(further);
            lock(nearest.second);
        }
    }

private:
    void lock(std::uint32_t v) {
        is_locked_[points_.point_of[v]] = 1;
    }

    const FlatRig& rig_;
    std::uint32_t count_;
    Welding points_;
    std::vector<Vec3> positions_;
    std::vector<float> attributes_;
    Triangles triangles_;
    std::vector<bool> is_face_;
    Bytes is_locked_;                                ///< For each point.
    std::vector<std::vector<std::uint32_t>> around_; ///< For each point, the vertices beside it.
};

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

    const std::size_t corners =
        3 * std::max<std::size_t>(1, static_cast<std::size_t>(ratio * double(full.size()) / 3));
    Collapser collapser(face, full);
    const SimplifyJudge judge(face, full);
    Triangles best;
    // Too many triangles are worse than flipped ones, and those are worse than any distance.
    std::tuple<std::size_t, std::size_t, float> least{~std::size_t{0}, 0, 0};
    constexpr int most_repairs = 8;
    // A small mesh gains most from each lock, and costs least.
    const int rounds = static_cast<int>(std::clamp<std::size_t>(900'000 / full.size(), 8, 36));
    for (int round = 0; round < rounds; ++round) {
        Triangles reduced = collapser(corners);
        auto flipped = judge.flipped(reduced);
        for (int repair = 0; repair < most_repairs && !flipped.empty(); ++repair) {
            collapser.lock_flipped(flipped, reduced);
            reduced = collapser(corners);
            flipped = judge.flipped(reduced);
        }
        const std::tuple score{std::max(reduced.size(), corners + corners / 50), flipped.size(),
                               collapser.lock_strays(judge.distances(reduced).of_vertex)};
        if (std::get<0>(score) > std::get<0>(least)) break;
        if (score >= least) continue;
        least = score;
        best = std::move(reduced);
    }
    const SimplifyJudge::Distances distances = judge.distances(best);
    Simplification done{full.size() / 3, best.size() / 3, mm_per_metre * distances.worst,
                        distances.worst_shape == none ? "" : rig.shapes[distances.worst_shape].name};
    for (std::uint32_t v = 0; v < rig.positions.size(); ++v)
        if (collapser.is_face(v))
            done.face_distance_mm = std::max(done.face_distance_mm, mm_per_metre * distances.of_vertex[v]);
    done.flipped_triangles = std::get<1>(least);
    install(asset, rig, parts, best);
    return done;
}

} // namespace morphkit
