#include "face/propose/find_head.hpp"

#include <algorithm>
#include <cmath>

#include "base/geometry/near_seams.hpp"
#include "face/propose/eye_pairs.hpp"
#include "face/propose/face_model.hpp"
#include "face/propose/find_frame.hpp"
#include "face/propose/relief_search.hpp"
#include "face/trace/find_anatomy.hpp"

namespace morphkit {
namespace {

/// Below the first likeness to the donor's relief, a surface is a face only if its eyes or mouth open.
constexpr float sure_likeness = 0.6F, least_likeness = 0.3F;
constexpr int all_open = 3;
constexpr float greatest_overbite = 0.35F;
/// Around an eye or the mouth of one placement: where another must have it, to be of the same face.
constexpr Bounds same_feature{{-0.2F, -0.2F, -0.6F}, {0.2F, 0.2F, 0.6F}};

bool are_one_face(const Placement& a, const Placement& b) {
    const auto agree = [&](Vec3 in_a, Vec3 in_b) {
        return same_feature.contains(a.frame.to_face(b.frame.to_world(in_b)) - in_a);
    };
    constexpr Vec3 left_eye{0.5F, 0, 0};
    return agree(left_eye, left_eye) && agree(-left_eye, -left_eye) && agree(a.mouth, b.mouth);
}

FaceGuess guess_from(const Sighting& seen) {
    FaceGuess guess{seen.placement};
    for (std::size_t o = 0; o < outline_names.size(); ++o) {
        const auto& [upper, lower] = seen.openings[o];
        const std::array marks{upper.front(), upper.back(), upper[upper.size() / 2], lower[lower.size() / 2]};
        for (std::size_t i = 0; i < marks.size(); ++i)
            guess.marks[outline_names[o][i]] = seen.placement.frame.to_world(marks[i]);
    }
    return guess;
}

/// Whether lids or lips that were traced are those that the marks show, and not a nostril, a seam or a fold.
bool bears_out(const FlatRig& rig, const FaceFrame& frame, std::span<const Contact> traced,
               const std::array<Vec3, 4>& marks) {
    constexpr float furthest = 0.16F, least_width_share = 0.5F;
    const auto place = [&](const Contact& contact) {
        return (contact.upper.in(rig.positions) + contact.lower.in(rig.positions)) / 2;
    };
    return std::abs(frame.vector_to_face(place(traced[traced.size() / 2]) - (marks[2] + marks[3]) / 2).y) <
               furthest &&
           length(place(traced.back()) - place(traced.front())) >
               least_width_share * length(marks[1] - marks[0]);
}

bool has_eyeballs(const TracedFace& face) {
    return std::ranges::all_of(std::array{0, 1}, [&](int side) {
        return face.lids[side].is_open && !face.balls[side].vertices.empty();
    });
}

} // namespace

FaceGuess guess_from(const TracedFace& face) {
    FaceGuess guess{{face.frame, {0, face.mouth().y, face.mouth().z}}, landmarks_of(face)};
    for (std::size_t o = 0; o < outline_names.size(); ++o)
        for (const char* name : outline_names[o])
            if (face.outlines()[o]->is_guessed) guess.marks.erase(name);
    return guess;
}

int openings_of(const TracedFace& face) {
    return static_cast<int>(std::ranges::count(face.outlines(), true, &Outline::is_open));
}

HeadFinder::HeadFinder(const Asset& asset, const Face& head, const Landmarks& given)
    : asset_(&asset), head_(&head), given_(&given), shapes_(no_face_shapes()),
      seams_(find_near_seams(head.rig.positions, head.rig.triangles)),
      mesh_(welded_mesh(head.rig.positions, head.rig.triangles,
                        weld_seams(seams_, head.rig.positions.size()))) {
    // Only its own motion shows a tongue that is one surface with the gums.
    for (std::size_t s = 0; s < shapes_.all.size(); ++s)
        if (shapes_.all[s].standard->group == ShapeGroup::tongue) shapes_.all[s] = head.shapes.all[s];
}

std::optional<TracedFace> HeadFinder::trace(const FaceGuess& guess) const {
    Anatomy anatomy =
        find_anatomy(*asset_, head_->rig, shapes_, seams_, guess.placement, head_->hints.anatomy);
    // A chin over a chest, or hair over a back, parts as lips do, but one edge is far behind the other.
    if (!anatomy.lips.empty()) {
        const auto& [upper, lower] = anatomy.lips[anatomy.lips.size() / 2];
        const Vec3 step =
            anatomy.frame.vector_to_face(upper.in(head_->rig.positions) - lower.in(head_->rig.positions));
        if (std::abs(step.z) > greatest_overbite) anatomy.lips.clear();
    }
    Landmarks landmarks = *given_;
    for (std::size_t o = 0; o < outline_names.size(); ++o) {
        const std::array<const char*, 4>& names = outline_names[o];
        if (!guess.marks.contains(names[0])) continue;
        std::array<Vec3, 4> marks;
        std::ranges::transform(names, marks.begin(), [&](const char* name) { return guess.marks.at(name); });
        std::vector<Contact>& traced = o < anatomy.eyes.size() ? anatomy.eyes[o].lids : anatomy.lips;
        if (!traced.empty() && bears_out(head_->rig, anatomy.frame, traced, marks)) continue;
        traced.clear();
        for (std::size_t i = 0; i < marks.size(); ++i) landmarks.try_emplace(names[i], marks[i]);
    }
    return traced_face(head_->rig, std::move(anatomy), landmarks);
}

std::optional<Sighting> HeadFinder::sight(std::span<const Placement> proposals,
                                          const std::optional<TracedFace>& found) const {
    if (!has_face_model()) return std::nullopt;
    FlatRig shown{head_->rig.positions, head_->rig.normals, head_->rig.triangles,
                  head_->rig.triangle_materials, head_->rig.parts};
    Paint paint = engine_paint(*asset_, shown);
    std::optional<Sighting> best = sight_face(shown, paint, proposals);
    const auto look_again = [&] {
        std::vector<Placement> places(proposals.begin(), proposals.end());
        if (best) places.insert(places.begin(), best->placement);
        const std::optional<Sighting> seen = sight_face(shown, paint, places);
        if (seen && (!best || seen->is_sure() || seen->agreement > best->agreement)) best = seen;
    };
    // Then without the glasses or the hair.
    if (const std::optional<TracedFace> face = best && !best->is_sure() ? trace({best->placement}) : found;
        face && !(best && best->is_sure()) && mesh_.islands.size() > 1) {
        for (std::uint32_t& v : shown.triangles)
            if (face->mesh.island_of[v] != face->skin_island && face->anatomy.tissues[v] != Tissue::eyeball)
                v = 0;
        look_again();
    }
    if (best && best->is_sure()) return best;
    paint = {std::vector(paint.triangles.size(), Colour{clay})};
    look_again();
    return best;
}

std::optional<Placement> HeadFinder::placement_by_landmarks(const TracedFace& donor,
                                                            const std::optional<Placement>& found) const {
    const auto pair = [&](const char* a, const char* b, float way) {
        return given_->contains(a) && given_->contains(b)
                   ? std::optional((given_->at(a) + given_->at(b) * way) / 2)
                   : std::nullopt;
    };
    const auto left = pair("leftEyeInner", "leftEyeOuter", 1),
               right = pair("rightEyeInner", "rightEyeOuter", 1), mouth = pair("upperLip", "lowerLip", 1);
    if (!left || !right || !mouth) return std::nullopt;
    const Vec3 lids_up = pair("leftEyeUpper", "leftEyeLower", -1).value_or(Vec3{});
    const auto placed = placement_by_features(*left, *right, *mouth, cross(*left - *right, lids_up));
    if (!placed) return std::nullopt;
    if (found && are_one_face(*found, *placed)) return found;
    return placed->frame.up == Vec3{0, 1, 0} ? placed : nodded_to_fit(head_->rig, *placed, donor);
}

std::optional<TracedFace> HeadFinder::search(const TracedFace& donor) const {
    std::optional<Placement> own;
    if (const std::optional<Anatomy>& anatomy = head_->anatomy; anatomy && !anatomy->is_size_estimated)
        own = {anatomy->frame, anatomy->mouth};
    if (own && head_->hints.anatomy.mouth && given_->empty()) return trace({*own});

    std::optional<TracedFace> best;
    const auto consider = [&](const Placement& placement, int least_openings) {
        if (best && openings_of(*best) == all_open) return;
        std::optional<TracedFace> face = trace({placement});
        if (face &&
            openings_of(*face) >= (best ? std::max(least_openings, openings_of(*best) + 1) : least_openings))
            best = std::move(face);
    };
    const std::optional<ReliefMatch> relief = search_relief(head_->rig, mesh_, donor);
    if (const auto placed =
            placement_by_landmarks(donor, relief ? std::optional(relief->placement) : std::nullopt))
        return trace({*placed});
    if (relief && relief->likeness >= least_likeness)
        consider(relief->placement, relief->likeness >= sure_likeness ? 0 : 2);
    for (const Placement& placement : placements_by_eyes(head_->rig, mesh_)) consider(placement, 2);
    if (own) consider(*own, 0);

    std::vector<Placement> proposals;
    if (best) proposals.push_back(guess_from(*best).placement);
    if (relief && !best) proposals.push_back(relief->placement);
    const std::optional<Sighting> seen = sight(proposals, best);
    if (!seen) return best;
    const bool is_seconded = !proposals.empty() && are_one_face(proposals[0], seen->placement);
    const bool is_all_open = best && openings_of(*best) == all_open;
    if (is_all_open && (is_seconded || !seen->is_sure())) return best;
    if (!seen->is_sure() && !(is_seconded && seen->is_steady())) {
        consider(seen->placement, all_open);
        return best;
    }
    FaceGuess guess = guess_from(*seen);
    guess.placement = nodded_to_fit(head_->rig, guess.placement, donor);
    std::optional<TracedFace> as_seen = trace(guess);
    // Eyeballs behind open lids, where the model saw none, give away a cartoon on which it is sure and wrong.
    return is_all_open && has_eyeballs(*best) && !(as_seen && has_eyeballs(*as_seen)) ? best : as_seen;
}

} // namespace morphkit
