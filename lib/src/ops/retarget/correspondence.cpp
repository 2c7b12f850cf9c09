#include "ops/retarget/correspondence.hpp"

#include "base/core/fail.hpp"
#include "base/geometry/near_seams.hpp"
#include "face/face.hpp"
#include "face/propose/find_frame.hpp"

namespace morphkit {
namespace {

/// In eye distances. Human heads of different makers differ by less than half of this.
constexpr float greatest_fit_error = 0.1F;
constexpr float least_matched = 0.8F;
constexpr float behind_ears = -1.5F;

/// Whether the head has a place for nearly all that the donor's shapes move on its skin.
bool covers_motion(const Pairing& pairing, const WeldedMesh& donor, const Places& places) {
    std::vector<bool> is_taken(donor.same_as.size());
    for (const auto& place : places)
        if (place) is_taken[donor.same_as[place->vertices[0]]] = true;
    std::size_t moving = 0, taken = 0;
    for (const FlatShape& shape : pairing.donor_rig.shapes)
        for (const std::uint32_t v : shape.deltas.vertices) {
            if (pairing.donor && donor.island_of[v] != pairing.donor->skin_island) continue;
            ++moving;
            taken += is_taken[donor.same_as[v]] ? 1 : 0;
        }
    if (moving == 0) return std::ranges::all_of(places, [](const auto& place) { return place.has_value(); });
    return 20 * taken > 19 * moving;
}

/// The placement that the head's own copies of the donor's eyes and mouth give.
std::optional<Placement> placement_by_topology(const Pairing& pairing) {
    const Anatomy& donor = *pairing.donor;
    std::vector<Vec3> on_head(donor.at.size());
    const Places& places = pairing.correspondence.places;
    for (std::size_t v = 0; v < places.size(); ++v)
        if (places[v]) on_head[donor.mesh.same_as[places[v]->vertices[0]]] = pairing.head_rig.positions[v];
    const auto middle = [&](const Outline& outline) {
        return (outline.middle().upper.in(on_head) + outline.middle().lower.in(on_head)) / 2;
    };
    return placement_by_features(middle(donor.eyes[0].lids), middle(donor.eyes[1].lids), middle(donor.lips));
}

void give_up(Pairing& pairing, std::string reason) {
    pairing.is_poor = true;
    pairing.reason = std::move(reason);
}

void match_surfaces(const Asset& donor, Pairing& pairing, RetargetMethod method) {
    Places& places = pairing.correspondence.places;
    places = method == RetargetMethod::fit ? Places{} : match_uvs(donor, *pairing.head_asset, pairing);
    if (!places.empty()) {
        pairing.method = RetargetMethod::uv;
        pairing.reason = "the head has the donor's UV layout";
    } else {
        if (method == RetargetMethod::uv)
            fail("the head does not have the donor's UV layout; the method fit takes any head");
        Fit fit = fit_faces(*pairing.donor, *pairing.head);
        places = std::move(fit.places);
        pairing.fit_error = fit.error;
        pairing.reason = "the head shares neither the donor's topology nor its UV layout";
        if (fit.error > greatest_fit_error || fit.matched < least_matched)
            return give_up(pairing, fmt::format("the donor fits the head poorly: the faces lie {:.2f} eye "
                                                "distances apart, and {:.0f}% of the face found a match",
                                                fit.error, 100 * fit.matched));
    }
    for (std::size_t v = 0; v < places.size(); ++v) places[v] = places[pairing.head->mesh.same_as[v]];
}

/// Lids travel in step with the height of the opening, which varies more than the face around it.
void scale_lid_travel(Pairing& pairing) {
    const Anatomy &donor = *pairing.donor, &head = *pairing.head;
    const auto opening = [](const Anatomy& face, const Outline& lids) {
        return face.frame.up * (lids.middle().upper.in(face.at).y - lids.middle().lower.in(face.at).y) *
               face.frame.eye_distance;
    };
    std::vector<Linear>& transforms = pairing.correspondence.transforms;
    for (std::size_t side = 0; side < 2; ++side) {
        const Outline& lids = head.eyes[side].lids;
        const float carried =
            length(transforms[lids.middle().upper.nearest_vertex()](opening(donor, donor.eyes[side].lids)));
        if (!lids.is_open || !donor.eyes[side].lids.is_open || !(carried > 0)) continue;
        constexpr float greatest_ratio = 2, on_lids = 0.2F, off_lids = 0.45F;
        const float excess =
            std::clamp(length(opening(head, lids)) / carried, 1 / greatest_ratio, greatest_ratio) - 1;
        const Vec3 centre = head.middle_of(lids.middle());
        for (std::size_t v = 0; v < transforms.size(); ++v)
            for (Vec3& column : transforms[v].columns)
                column += head.frame.up * (dot(column, head.frame.up) * excess *
                                           ramp(length(head.at[v] - centre), off_lids, on_lids));
    }
}

void find_transforms(Pairing& pairing) {
    const Places& places = pairing.correspondence.places;
    std::vector<Vec3> from(places.size());
    std::vector<float> weights(places.size());
    for (std::size_t v = 0; v < places.size(); ++v) {
        if (!places[v]) continue;
        from[v] = places[v]->in(pairing.donor_rig.positions);
        weights[v] = 1;
        if (!pairing.head) continue;
        const Anatomy& head = *pairing.head;
        const bool is_face = head.depths[v] == 0 && head.at[v].y < 1 &&
                             head.at[v].y > head.chin_tip.y + top_of_neck && head.at[v].z > behind_ears;
        weights[v] = is_face ? head.areas[v] : 0;
    }
    const GradientField proportions(from, pairing.head_rig.positions, weights);
    for (std::size_t v = 0; v < places.size(); ++v)
        pairing.correspondence.transforms[v] = proportions.at(
            places[v] || !pairing.head ? from[v] : pairing.donor->frame.to_world(pairing.head->at[v]));
    if (!pairing.head) return;
    scale_lid_travel(pairing);
    if (pairing.method == RetargetMethod::frames) return;
    // The donor's neck and shoulders say nothing about the head's, whose nape may have matched a throat.
    const Anatomy& head = *pairing.head;
    for (std::size_t v = 0; v < places.size(); ++v)
        for (Vec3& column : pairing.correspondence.transforms[v].columns)
            column *= share_in_face(head, head.at[v]);
}

} // namespace

float share_in_face(const Anatomy& head, Vec3 place) {
    constexpr float at_ears = -1.1F;
    return ramp(place.y - head.chin_tip.y, foot_of_neck, top_of_neck) * ramp(place.z, behind_ears, at_ears);
}

std::vector<Vec3> Correspondence::carry(std::span<const Vec3> donor_deltas) const {
    std::vector<Vec3> deltas(places.size());
    for (std::size_t v = 0; v < places.size(); ++v)
        if (places[v]) deltas[v] = transforms[v](places[v]->in(donor_deltas));
    return deltas;
}

std::string place_face(Face& head, const FaceFinder& finder, const Face& donor,
                       const PairingOptions& options) {
    if (!donor.anatomy)
        fail("the topologies differ, and the donor's shapes do not show where its face is: it needs blinks "
             "and a jawOpen under known names");
    if (head.anatomy) return "";
    std::optional<Candidate> found =
        options.known_face ? finder.trace(*options.known_face) : finder.search(*donor.anatomy);
    if (!found) return "no face was found on the head";
    head.confidence = found->confidence;
    if (!head.confidence.is_sure)
        return "the head has something like a face, but " + head.confidence.doubts.at(0);
    head.anatomy = std::move(found->anatomy);
    return options.needs_openings && std::ranges::all_of(head.anatomy->outlines(), &Outline::is_guessed)
               ? "the head has something like a face, but no lids or lips were found on it"
               : "";
}

Pairing pair_up(const Face& donor, Face head, const PairingOptions& options) {
    const RetargetMethod method = options.method;
    Pairing pairing{head.asset, donor.rig, head.rig, donor_shapes(donor), donor_shapes(head), donor.anatomy};
    if (donor.rig.triangles.empty()) fail("the donor has no triangles");
    if (head.rig.triangles.empty()) fail("the head has no triangles");
    const WeldedMesh donor_mesh =
        welded_mesh(donor.rig.positions, donor.rig.triangles,
                    donor.anatomy ? donor.anatomy->welding
                                  : weld_seams(find_near_seams(donor.rig.positions, donor.rig.triangles),
                                               donor.rig.positions.size()));
    const FaceFinder finder(head);
    Places& places = pairing.correspondence.places;
    const bool needs_topology = method == RetargetMethod::delta || method == RetargetMethod::frames;
    if (needs_topology || method == RetargetMethod::automatic)
        places = match_topology(*donor.asset, donor.rig, donor_mesh, *head.asset, head.rig, finder.mesh());
    if (!places.empty() && covers_motion(pairing, donor_mesh, places)) {
        pairing.method = needs_topology ? method : RetargetMethod::frames;
        pairing.reason = "the head has the donor's topology";
        if (const auto placement = pairing.donor ? placement_by_topology(pairing) : std::nullopt)
            place_face(head, finder, donor, {.known_face = Proposal{*placement, Proposal::Support::firm}});
        pairing.head = std::move(head.anatomy);
        if (!pairing.head || !pairing.donor) pairing.head = pairing.donor = std::nullopt;
    } else {
        if (needs_topology)
            fail("the head does not have the donor's topology; the method fit takes any head");
        const std::string refusal = place_face(head, finder, donor, options);
        pairing.head = std::move(head.anatomy);
        if (refusal.empty())
            match_surfaces(*donor.asset, pairing, method);
        else
            give_up(pairing, refusal);
    }
    if (pairing.is_poor) return pairing;
    if (method != RetargetMethod::automatic) pairing.reason = "it was asked for";
    pairing.correspondence.transforms.resize(places.size());
    if (pairing.method != RetargetMethod::delta) find_transforms(pairing);
    return pairing;
}

} // namespace morphkit
