#include "retarget/correspondence.hpp"

#include "core/fail.hpp"
#include "face/face.hpp"
#include "retarget/eye_pairs.hpp"
#include "retarget/locate.hpp"

namespace morphkit {
namespace {

/// Below this likeness to the donor's relief, a surface is a face only if its eyes or mouth open.
constexpr float sure_likeness = 0.6F;
constexpr float least_likeness = 0.3F;
/// In eye distances. Human heads of different makers differ by less than half of this.
constexpr float greatest_fit_error = 0.1F;
constexpr float least_matched = 0.8F;

/// Whether the head has a place for nearly all that the donor's shapes move on its skin.
bool covers_motion(const Pairing& pairing, const Figure& donor, const Places& places) {
    std::vector<bool> is_taken(donor.same_as.size());
    for (const auto& place : places)
        if (place) is_taken[donor.same_as[place->vertices[0]]] = true;
    std::size_t moving = 0, taken = 0;
    for (const FlatShape& shape : pairing.donor_rig.shapes)
        for (const std::uint32_t v : shape.deltas.vertices) {
            if (pairing.donor && donor.piece_of[v] != pairing.donor->skin_piece) continue;
            ++moving;
            taken += is_taken[donor.same_as[v]] ? 1 : 0;
        }
    if (moving == 0) return std::ranges::all_of(places, [](const auto& place) { return place.has_value(); });
    return 20 * taken > 19 * moving;
}

/// The placement that the head's own copies of the donor's eyes and mouth give.
std::optional<Placement> placement_by_topology(const Pairing& pairing, const Figure& figure) {
    const TracedFace& donor = *pairing.donor;
    std::vector<Vec3> on_head(donor.at.size());
    const Places& places = pairing.correspondence.places;
    for (std::size_t v = 0; v < places.size(); ++v)
        if (places[v]) on_head[donor.figure.same_as[places[v]->vertices[0]]] = pairing.head_rig.positions[v];
    const auto middle = [&](const Outline& outline) {
        return (outline.middle().upper.in(on_head) + outline.middle().lower.in(on_head)) / 2;
    };
    return place_face(pairing.head_rig, figure, middle(donor.lids[0]), middle(donor.lids[1]),
                      middle(donor.lips));
}

/// Eyes and a mouth make a face with a muzzle seem to look up, but its lids still stand one above the other.
bool has_muzzle(const FaceFrame& by_mouth, const Landmarks& given) {
    constexpr float least_rise = 0.34F, most_rise = 0.71F, upright_lids = 0.985F; // 20, 45 and 10 degrees.
    return by_mouth.forward.y > least_rise && by_mouth.forward.y < most_rise &&
           given.contains("leftEyeUpper") && given.contains("leftEyeLower") &&
           normalized(given.at("leftEyeUpper") - given.at("leftEyeLower")).y > upright_lids;
}

/// The search's placement, unless the given landmarks put the face somewhere else.
std::optional<Placement> placement_by_search(const Pairing& pairing, const Figure& figure,
                                             const Landmarks& given) {
    const std::optional<Placement> found = locate_face(pairing.head_rig, figure, *pairing.donor);
    const auto between = [&](const char* a, const char* b) {
        return given.contains(a) && given.contains(b) ? std::optional((given.at(a) + given.at(b)) / 2)
                                                      : std::nullopt;
    };
    const auto left = between("leftEyeInner", "leftEyeOuter"),
               right = between("rightEyeInner", "rightEyeOuter"), mouth = between("upperLip", "lowerLip");
    if (!left || !right || !mouth) return found;
    const auto agrees = [&](Vec3 place, float x, float y) {
        const Vec3 at = found->frame.to_face(place);
        return std::hypot(at.x - x, at.y - y) < 0.2F && std::abs(at.z) < 0.6F;
    };
    if (!found || !agrees(*left, 0.5F, 0) || !agrees(*right, -0.5F, 0) ||
        !agrees(*mouth, 0, found->mouth_y)) {
        std::optional<Placement> placed = place_face(pairing.head_rig, figure, *left, *right, *mouth);
        if (!placed) return placed;
        if (!has_muzzle(placed->frame, given))
            return nodded_to_fit(pairing.head_rig, figure, *placed, *pairing.donor);
        FaceFrame& frame = placed->frame;
        frame.forward = normalized(cross(frame.left, Vec3{0, 1, 0}));
        frame.up = cross(frame.forward, frame.left);
        placed->mouth_y = frame.to_face(*mouth).y;
        return placed;
    }
    return Placement{found->frame, found->skin_piece, found->mouth_y};
}

std::ptrdiff_t openings_of(const std::optional<TracedFace>& face) {
    return face ? std::ranges::count(face->outlines(), true, &Outline::is_open) : -1;
}

/// A head that is too unlike the donor for the search may be partly rigged, and show its face that way.
std::optional<TracedFace> face_by_own_shapes(const Pairing& pairing, const Figure& figure) {
    return pairing.head_anatomy ? rigged_face(pairing.head_rig, figure, *pairing.head_anatomy) : std::nullopt;
}

/// Of the places where a face may be, the first at which most of the lids and lips open.
std::optional<TracedFace> find_face(const Pairing& pairing, const Figure& figure, const Landmarks& given) {
    constexpr std::ptrdiff_t all_open = 3;
    if (pairing.head_hints.mouth && given.empty())
        if (std::optional<TracedFace> hinted = face_by_own_shapes(pairing, figure)) return hinted;
    std::optional<TracedFace> best;
    const auto consider = [&](const Placement& placement) {
        if (placement.likeness < least_likeness || openings_of(best) == all_open) return;
        std::optional<TracedFace> face = measure_face(pairing.head_rig, figure, placement, given);
        if (openings_of(face) > openings_of(best) &&
            (placement.likeness >= sure_likeness || openings_of(face) >= 2))
            best = std::move(face);
    };
    if (const auto placement = placement_by_search(pairing, figure, given)) consider(*placement);
    const bool are_eyes_given = given.contains("leftEyeInner") && given.contains("rightEyeInner");
    if (openings_of(best) < all_open && !(best && are_eyes_given))
        for (const Placement& placement : placements_by_eyes(pairing.head_rig, figure)) consider(placement);
    if (openings_of(best) < all_open && given.empty())
        if (std::optional<TracedFace> own = face_by_own_shapes(pairing, figure);
            openings_of(own) > openings_of(best))
            return own;
    return best;
}

void give_up(Pairing& pairing, std::string reason) {
    pairing.is_poor = true;
    pairing.reason = std::move(reason);
}

void match_surfaces(const Asset& donor, Pairing& pairing, const Figure& figure,
                    const PairingOptions& options) {
    const RetargetMethod method = options.method;
    const Landmarks& given = options.landmarks;
    if (!pairing.donor && pairing.donor_anatomy && !pairing.donor_anatomy->is_size_estimated)
        fail("the topologies differ, and the eyes, lips and chin of the donor could not be traced");
    if (!pairing.donor)
        fail("the topologies differ, and the donor's shapes do not show where its face is: it needs blinks "
             "and a jawOpen under known names");
    pairing.head = find_face(pairing, figure, given);
    if (!pairing.head) return give_up(pairing, "no face was found on the head");
    if (options.needs_openings && openings_of(pairing.head) == 0 && given.empty())
        return give_up(pairing, "the head has something like a face, but no lids or lips were found on it");

    Places& places = pairing.correspondence.places;
    places = method == RetargetMethod::fit ? Places{} : match_uvs(donor, *pairing.head_asset, pairing);
    if (!places.empty()) {
        pairing.method = RetargetMethod::uv;
        pairing.reason = "the head has the donor's UV layout";
    } else {
        if (method == RetargetMethod::uv)
            fail("the head does not have the donor's UV layout; use --method fit");
        Fit fit = fit_faces(*pairing.donor, *pairing.head);
        places = std::move(fit.places);
        pairing.fit_error = fit.error;
        pairing.reason = "the head shares neither the donor's topology nor its UV layout";
        if (fit.error > greatest_fit_error || fit.matched < least_matched)
            return give_up(pairing, fmt::format("the donor fits the head poorly: the faces lie {:.2f} eye "
                                                "distances apart, and {:.0f}% of the face found a match",
                                                fit.error, 100 * fit.matched));
    }
    for (std::size_t v = 0; v < places.size(); ++v) places[v] = places[pairing.head->figure.same_as[v]];
}

/// Lids travel in step with the height of the opening, which varies more than the face around it.
void scale_lid_travel(Pairing& pairing) {
    const TracedFace &donor = *pairing.donor, &head = *pairing.head;
    const auto opening = [](const TracedFace& face, const Outline& lids) {
        return face.frame.up * (lids.middle().upper.in(face.at).y - lids.middle().lower.in(face.at).y) *
               face.frame.eye_distance;
    };
    std::vector<Linear>& transforms = pairing.correspondence.transforms;
    for (std::size_t side = 0; side < 2; ++side) {
        const Outline& lids = head.lids[side];
        const float carried =
            length(transforms[lids.middle().upper.nearest_vertex()](opening(donor, donor.lids[side])));
        if (!lids.is_open || !donor.lids[side].is_open || !(carried > 0)) continue;
        const float excess = std::clamp(length(opening(head, lids)) / carried, 0.5F, 2.0F) - 1;
        const Vec3 centre = head.middle_of(lids.middle());
        for (std::size_t v = 0; v < transforms.size(); ++v)
            for (Vec3& column : transforms[v].columns)
                column += head.frame.up * (dot(column, head.frame.up) * excess *
                                           ramp(length(head.at[v] - centre), 0.45F, 0.2F));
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
        const TracedFace& head = *pairing.head;
        const bool is_face = head.depths[v] == 0 && head.at[v].y < 1 && head.at[v].y > head.chin.y - 0.4F &&
                             head.at[v].z > -1.5F;
        weights[v] = is_face ? head.areas[v] : 0;
    }
    const Proportions proportions(from, pairing.head_rig.positions, weights);
    for (std::size_t v = 0; v < places.size(); ++v)
        pairing.correspondence.transforms[v] = proportions.at(
            places[v] || !pairing.head ? from[v] : pairing.donor->frame.to_world(pairing.head->at[v]));
    if (!pairing.head) return;
    scale_lid_travel(pairing);
    if (pairing.method == RetargetMethod::frames) return;
    // The donor's neck and shoulders say nothing about the head's.
    const TracedFace& head = *pairing.head;
    for (std::size_t v = 0; v < places.size(); ++v)
        for (Vec3& column : pairing.correspondence.transforms[v].columns)
            column *= ramp(head.at[v].y - head.chin.y, -1.1F, -0.4F);
}

} // namespace

std::vector<Vec3> Correspondence::carry(std::span<const Vec3> donor_deltas) const {
    std::vector<Vec3> deltas(places.size());
    for (std::size_t v = 0; v < places.size(); ++v)
        if (places[v]) deltas[v] = transforms[v](places[v]->in(donor_deltas));
    return deltas;
}

Pairing pair_up(const Asset& donor, const Asset& head, const PairingOptions& options) {
    const RetargetMethod method = options.method;
    Pairing pairing{&head};
    Face donor_face = options.is_one_face ? std::move(find_faces(donor, options.donor_hints).front())
                                          : whole_asset_face(donor, options.donor_hints);
    std::vector<Face> head_faces = options.is_one_face
                                       ? find_faces(head, options.head_hints)
                                       : std::vector{whole_asset_face(head, options.head_hints)};
    for (const Face& other : std::span(head_faces).subspan(1)) pairing.other_faces.push_back(other.name);
    pairing.donor_shapes = donor_shapes(donor, donor_face);
    pairing.head_shapes = donor_shapes(head, head_faces[0]);
    pairing.donor_rig = std::move(donor_face.rig);
    pairing.head_rig = std::move(head_faces[0].rig);
    pairing.donor_anatomy = std::move(donor_face.anatomy);
    pairing.head_anatomy = std::move(head_faces[0].anatomy);
    pairing.head_hints = head_faces[0].hints.anatomy;
    if (pairing.donor_rig.triangles.empty()) fail("the donor has no triangles");
    if (pairing.head_rig.triangles.empty()) fail("the head has no triangles");

    const Figure donor_figure = pairing.donor_anatomy
                                    ? figure_of(pairing.donor_rig, pairing.donor_anatomy->welding)
                                    : figure_of(pairing.donor_rig);
    if (pairing.donor_anatomy)
        pairing.donor = rigged_face(pairing.donor_rig, donor_figure, *pairing.donor_anatomy,
                                    donor_face.shapes["jawOpen"].deltas);
    Figure figure = figure_of(pairing.head_rig);

    Places& places = pairing.correspondence.places;
    const bool needs_topology = method == RetargetMethod::delta || method == RetargetMethod::frames;
    if (needs_topology || method == RetargetMethod::automatic)
        places = match_topology(donor, pairing.donor_rig, donor_figure, head, pairing.head_rig, figure);
    if (!places.empty() && covers_motion(pairing, donor_figure, places)) {
        pairing.method = needs_topology ? method : RetargetMethod::frames;
        pairing.reason = "the head has the donor's topology";
        if (const auto placement = pairing.donor ? placement_by_topology(pairing, figure) : std::nullopt)
            pairing.head = measure_face(pairing.head_rig, std::move(figure), *placement, options.landmarks);
        if (!pairing.head) pairing.donor.reset();
    } else {
        if (needs_topology) fail("the head does not have the donor's topology; use --method fit");
        match_surfaces(donor, pairing, figure, options);
    }
    if (pairing.is_poor) return pairing;
    if (method != RetargetMethod::automatic) pairing.reason = "it was asked for";
    pairing.correspondence.transforms.resize(places.size());
    if (pairing.method != RetargetMethod::delta) find_transforms(pairing);
    return pairing;
}

} // namespace morphkit
