// Rules that look for damage to the mesh.
#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/shapes.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

/// A spike leaves its neighbours by this many times as much as they differ among themselves.
constexpr float spike_sharpness = 2;
/// And by most of an edge's length, since on a coarse mesh one vertex may well be a whole feature.
constexpr float spike_height_in_edges = 0.75F;
/// And by half of what the shape as a whole does, or it is only a kink in a large motion.
constexpr float spike_height_in_peaks = 0.5F;
/// In eye distances. Longer edges, as inside the mouth, excuse no more than this one.
constexpr float longest_excusing_edge = 0.25F;

/// How far a shape moves, a few wild vertices aside.
float broad_peak(const Shape& shape) {
    std::vector<float> sizes;
    sizes.reserve(shape.positions.size());
    for (const Vec3 delta : shape.positions) sizes.push_back(length(delta));
    return quantile(std::move(sizes), 0.95);
}

/// How far a vertex ends from where its neighbours would take it, if it is a spike; or else zero.
float spike_height(const Inspection& face, std::span<const Vec3> deltas,
                   std::span<const std::uint32_t> around, std::uint32_t v, float least) {
    float height = std::numeric_limits<float>::max(), edge = 0, spread = 0;
    Vec3 mean;
    for (const std::uint32_t other : around) {
        height = std::min(height, length(deltas[v] - deltas[other]));
        if (height <= least) return 0;
        mean += deltas[other] / static_cast<float>(around.size());
        edge += length(face.rig.positions[v] - face.rig.positions[other]) / static_cast<float>(around.size());
    }
    for (const std::uint32_t other : around) spread = std::max(spread, length(deltas[other] - mean));
    edge = std::min(edge, longest_excusing_edge * face.anatomy->frame.eye_distance);
    // A vertex may stay behind on purpose, as the root of a tongue does. It must then lag by a whole edge
    // more.
    const float lag = length(deltas[v]) < length(mean) ? 2.5F : 1;
    return !around.empty() && height > lag * std::max(spike_sharpness * spread, spike_height_in_edges * edge)
               ? height
               : 0;
}

void check_spikes(Check& check) {
    const Inspection& face = check.face;
    const Welding& welding = check.anatomy().welding;
    const Neighbours neighbours(face.rig.triangles, welding);
    const std::vector<const FaceShape*> shapes = check.all_shapes_to_judge();

    std::vector<Peak> worst(shapes.size());
    parallel_for(shapes.size(), [&](std::size_t s) {
        const Shape& shape = shapes[s]->deltas;
        const std::vector<Vec3> deltas = dense_deltas(shape, shape.positions, face.rig.positions.size());
        const float least = std::max(static_cast<float>(check.limit() / mm_per_metre),
                                     spike_height_in_peaks * broad_peak(shape));
        // A vertex that moves as the surface at its place does is a twin that was split off.
        const auto has_sound_twin = [&](std::uint32_t v) {
            const float near = 0.002F * face.anatomy->frame.eye_distance;
            for (const std::uint32_t twin : shape.vertices)
                if (length(face.rig.positions[twin] - face.rig.positions[v]) < near &&
                    length(deltas[twin] - deltas[v]) < near && !neighbours[welding.point_of[twin]].empty() &&
                    spike_height(face, deltas, neighbours[welding.point_of[twin]], twin, least) == 0)
                    return true;
            return false;
        };
        const auto try_vertex = [&](std::uint32_t v) {
            // A cartoon's mouth may be a few flat polygons over the skin, of which each corner goes its own
            // way.
            const Tissue tissue = face.anatomy->tissues[v];
            if (shapes[s]->standard->group == ShapeGroup::visemes &&
                (tissue == Tissue::attachment || tissue == Tissue::other))
                return;
            if (const float height = spike_height(face, deltas, neighbours[welding.point_of[v]], v, least);
                height > worst[s].size && !has_sound_twin(v))
                worst[s] = {height, v};
        };
        for (const std::uint32_t v : shape.vertices) {
            try_vertex(v);
            if (length(deltas[v]) <= least) continue;
            for (const std::uint32_t other : neighbours[welding.point_of[v]])
                if (deltas[other] == Vec3{}) try_vertex(other);
        }
    });
    for (std::size_t s = 0; s < shapes.size(); ++s)
        if (const double size_mm = mm_per_metre * worst[s].size; size_mm > 0) {
            const FlatPart& part = part_of(face.rig, worst[s].vertex);
            check.report(*shapes[s],
                         fmt::format("under {}, vertex {} of \"{}\" ends {:.1f} mm away from its neighbours",
                                     shapes[s]->name(), worst[s].vertex - part.first_vertex, part.name,
                                     size_mm),
                         size_mm, worst[s].vertex);
        }
}

/// Lips that touch at rest are meant to part, and so is what lies behind them.
bool is_between_lips(const Inspection& face, std::uint32_t v) {
    const Anatomy& anatomy = *face.anatomy;
    const Vec3 at = anatomy.frame.to_face(face.rig.positions[v]);
    Vec3 nearest = anatomy.mouth;
    for (const Contact& contact : anatomy.lips.contacts)
        if (const Vec3 lip = anatomy.frame.to_face(contact.upper.in(face.rig.positions));
            std::abs(lip.x - at.x) < std::abs(nearest.x - at.x))
            nearest = lip;
    return std::abs(at.x - nearest.x) < (anatomy.lips.contacts.empty() ? 0.6F : 0.3F) &&
           std::abs(at.y - nearest.y) < 0.1F && std::abs(at.z - nearest.z) < 0.5F;
}

/// Lids may slide over the white of an eye that is modelled as a part of the head.
bool is_at_lids(const Inspection& face, std::uint32_t v) {
    const auto is_near = [&](const SurfacePoint& lid) {
        return length(lid.in(face.rig.positions) - face.rig.positions[v]) <
               0.08F * face.anatomy->frame.eye_distance;
    };
    return std::ranges::any_of(face.anatomy->eyes, [&](const Eye& eye) {
        return std::ranges::any_of(eye.lids.contacts, [&](const Contact& contact) {
            return is_near(contact.upper) || is_near(contact.lower);
        });
    });
}

void check_seams(Check& check) {
    const Anatomy& anatomy = check.anatomy();
    std::vector<std::pair<std::uint32_t, std::uint32_t>> twins;
    for (const Seam& seam : anatomy.parting_seams)
        for (const std::size_t end : {0, 1})
            if (const std::uint32_t v = seam.here[end];
                anatomy.tissues[v] == Tissue::skin && anatomy.tissues[seam.there[end]] == Tissue::skin &&
                !is_between_lips(check.face, v) && !is_at_lids(check.face, v))
                twins.emplace_back(v, seam.there[end]);
    // A card of hair often has a second layer for its back.
    const Welding places = weld_by_position(check.face.rig.positions);
    std::map<std::uint32_t, std::uint32_t> first_at;
    for (const std::uint32_t v : vertices_of(anatomy, Tissue::attachment))
        if (const auto [first, is_new] = first_at.try_emplace(places.point_of[v], v); !is_new)
            twins.emplace_back(v, first->second);
    // Cards of hair are seldom welded, so only a wide tear counts there.
    const float least_in_hair = 0.1F * anatomy.frame.eye_distance;
    for (const FaceShape* shape : check.all_shapes_to_judge()) {
        Peak widest;
        for (const auto& [here, there] : twins)
            if (const float gap = length(delta_at(shape->deltas, here) - delta_at(shape->deltas, there));
                gap > widest.size && (anatomy.tissues[here] == Tissue::skin || gap > least_in_hair))
                widest = {gap, here};
        if (const double size_mm = mm_per_metre * widest.size; size_mm > check.limit())
            check.report(*shape,
                         fmt::format("{} opens a seam of \"{}\" by {:.1f} mm", shape->name(),
                                     part_of(check.face.rig, widest.vertex).name, size_mm),
                         size_mm, widest.vertex);
    }
}

} // namespace

std::vector<Rule> surface_rules() {
    using enum Severity;
    using enum Rule::Unit;
    using Stage = Rule::Stage;
    return {
        {"shape/spike", error, Stage::spikes, check_spikes, "One vertex flies off or stays behind",
         "The vertex ends up further than the limit from all its neighbours, and much further than they are "
         "from each other. Published rigs have kinks of up to 6 mm that hardly show.",
         "Smooth that vertex, or check that the shape has the neutral's vertex order.", eye_distances, 0.13},
        {"mesh/seam-crack", error, Stage::effects, check_seams, "A shape tears the skin along a seam",
         "Vertices are doubled along UV seams, between materials and where a head meets a body. Both copies "
         "must move alike. Lips that touch at rest are exempt, as are the rims of the lids. In lashes, brows "
         "and beards only a wide tear counts.",
         "Weld the seam before making the shapes, or give both sides the same motion.", eye_distances, 0.008},
    };
}

} // namespace morphkit
