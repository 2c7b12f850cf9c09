#include "face/propose/face_finder.hpp"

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

using Support = Proposal::Support;

/// Below the first likeness to the model's relief, a surface is a face only if its eyes or mouth open.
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

Proposal proposal_from(const Sighting& seen) {
    Proposal guess{seen.placement, Support::firm, {}, seen.openings};
    for (std::size_t o = 0; o < outline_names.size(); ++o) {
        auto& [upper, lower] = guess.seen[o];
        for (std::vector<Vec3>* edge : {&upper, &lower})
            for (Vec3& place : *edge) place = seen.placement.frame.to_world(place);
        const std::array marks{upper.front(), upper.back(), upper[upper.size() / 2], lower[lower.size() / 2]};
        for (std::size_t i = 0; i < marks.size(); ++i) guess.marks[outline_names[o][i]] = marks[i];
    }
    return guess;
}

/// Whether lids or lips that were traced are those that the marks show, and not a nostril, a seam or a fold.
bool agrees_with(const FlatRig& rig, const FaceFrame& frame, std::span<const Contact> traced,
                 const std::array<Vec3, 4>& marks) {
    constexpr float furthest = 0.16F, least_width_share = 0.5F;
    const auto place = [&](const Contact& contact) {
        return (contact.upper.in(rig.positions) + contact.lower.in(rig.positions)) / 2;
    };
    const Contact& middle = traced[traced.size() / 2];
    const Vec3 off = frame.vector_to_face(place(middle) - (marks[2] + marks[3]) / 2),
               excess = frame.vector_to_face(middle.upper.in(rig.positions) - middle.lower.in(rig.positions) -
                                             (marks[2] - marks[3]));
    return std::abs(off.y) < furthest && std::abs(off.x) < furthest / 2 && excess.y < furthest &&
           length(place(traced.back()) - place(traced.front())) >
               least_width_share * length(marks[1] - marks[0]);
}

bool has_eyeballs(const Candidate& face) {
    return std::ranges::all_of(face.anatomy.eyes,
                               [](const Eye& eye) { return eye.lids.is_open && !eye.turning.empty(); });
}

bool is_all_open(const std::optional<Candidate>& face) {
    return face && face->confidence.openings == all_open;
}

/// Absent unless the landmarks hold both eyes and the mouth.
std::optional<Placement> placement_by_landmarks(const Landmarks& given) {
    const auto pair = [&](const char* a, const char* b, float way) {
        return given.contains(a) && given.contains(b) ? std::optional((given.at(a) + given.at(b) * way) / 2)
                                                      : std::nullopt;
    };
    const auto left = pair("leftEyeInner", "leftEyeOuter", 1),
               right = pair("rightEyeInner", "rightEyeOuter", 1), mouth = pair("upperLip", "lowerLip", 1);
    if (!left || !right || !mouth) return std::nullopt;
    const Vec3 lids_up = pair("leftEyeUpper", "leftEyeLower", -1).value_or(Vec3{});
    return placement_by_features(*left, *right, *mouth, cross(*left - *right, lids_up));
}

} // namespace

Proposal proposal_from(const Anatomy& face) {
    Proposal proposal{{face.frame, {0, face.mouth.y, face.mouth.z}}, Support::firm, landmarks_of(face)};
    for (std::size_t o = 0; o < outline_names.size(); ++o)
        for (const char* name : outline_names[o])
            if (face.outlines()[o]->is_guessed) proposal.marks.erase(name);
    return proposal;
}

FaceFinder::FaceFinder(const Face& head)
    : head_(&head), shapes_(no_face_shapes()),
      seams_(find_near_seams(head.rig.positions, head.rig.triangles)),
      mesh_(welded_mesh(head.rig.positions, head.rig.triangles,
                        weld_seams(seams_, head.rig.positions.size()))) {
    // Only its own motion shows a tongue that is one surface with the gums.
    for (std::size_t s = 0; s < shapes_.all.size(); ++s)
        if (shapes_.all[s].standard->group == ShapeGroup::tongue) shapes_.all[s] = head.shapes.all[s];
}

std::optional<Candidate> FaceFinder::trace(const Proposal& proposal, const Landmarks& given) const {
    const FlatRig& rig = head_->rig;
    Anatomy anatomy =
        find_anatomy(*head_->asset, rig, shapes_, seams_, proposal.placement, head_->hints.anatomy);
    // A chin over a chest, or hair over a back, parts as lips do, but one edge is far behind the other.
    if (anatomy.lips.is_open) {
        const auto& [upper, lower] = anatomy.lips.middle();
        const Vec3 step = anatomy.frame.vector_to_face(upper.in(rig.positions) - lower.in(rig.positions));
        if (std::abs(step.z) > greatest_overbite) anatomy.lips = {};
    }
    Landmarks landmarks = given;
    for (std::size_t o = 0; o < outline_names.size(); ++o) {
        const std::array<const char*, 4>& names = outline_names[o];
        Outline& traced = *anatomy.outlines()[o];
        if (proposal.marks.contains(names[0])) {
            std::array<Vec3, 4> marks;
            std::ranges::transform(names, marks.begin(),
                                   [&](const char* name) { return proposal.marks.at(name); });
            if (!traced.is_open || !agrees_with(rig, anatomy.frame, traced.contacts, marks)) traced = {};
            for (std::size_t i = 0; i < marks.size() && !traced.is_open; ++i)
                landmarks.try_emplace(names[i], marks[i]);
        }
        traced.is_given = std::ranges::any_of(names, [&](const char* name) { return given.contains(name); });
        if (!traced.is_given) traced.seen = proposal.seen[o];
    }
    if (!measure_skin(anatomy, rig, landmarks)) return std::nullopt;
    Confidence confidence = confidence_in(*head_->asset, rig, anatomy, proposal.support);
    return Candidate{proposal, std::move(anatomy), std::move(confidence)};
}

/// A landmark that stands where it was found says nothing new. Nor does it vouch for what is there, such as
/// an open eye.
Landmarks FaceFinder::moved_landmarks(const std::optional<Candidate>& found) const {
    constexpr float rounding = 0.003F;
    Landmarks moved = head_->hints.landmarks;
    if (!found || !found->confidence.is_sure) return moved;
    const Landmarks known = proposal_from(found->anatomy).marks;
    const auto is_unmoved = [&](const std::string& name) {
        return !moved.contains(name) ||
               (known.contains(name) &&
                length(moved.at(name) - known.at(name)) < rounding * found->anatomy.frame.eye_distance);
    };
    for (const std::array<const char*, 4>& names : outline_names)
        if (std::ranges::all_of(names, is_unmoved))
            for (const char* name : names) moved.erase(name);
    for (const char* name : {"noseTip", "chin"})
        if (is_unmoved(name)) moved.erase(name);
    return moved;
}

std::optional<Candidate> FaceFinder::trace(const Proposal& proposal) const {
    std::optional<Candidate> found = trace(proposal, {});
    const Landmarks moved = moved_landmarks(found);
    return moved.empty() ? std::move(found) : trace(proposal, moved);
}

std::optional<Candidate> FaceFinder::search(const Anatomy& model) const {
    std::optional<Candidate> found = search_unaided(model);
    const Landmarks moved = moved_landmarks(found);
    if (moved.empty()) return found;
    const std::optional<Placement> placed = placement_by_landmarks(head_->hints.landmarks);
    if (found && (!placed || are_one_face(found->proposal.placement, *placed)))
        return trace({found->proposal.placement, placed ? Support::firm : found->proposal.support,
                      found->proposal.marks, found->proposal.seen},
                     moved);
    if (!placed) return std::nullopt;
    const bool is_upright = placed->frame.up == Vec3{0, 1, 0};
    return trace({is_upright ? *placed : nodded_to_fit(head_->rig, *placed, model), Support::firm},
                 head_->hints.landmarks);
}

/// Keeps the candidate at which most of the lids and lips open.
void FaceFinder::consider(const Proposal& proposal, int least_openings,
                          std::optional<Candidate>& best) const {
    if (is_all_open(best)) return;
    std::optional<Candidate> face = trace(proposal, {});
    if (face &&
        face->confidence.openings >= std::max(least_openings, best ? best->confidence.openings + 1 : 0))
        best = std::move(face);
}

std::optional<Candidate> FaceFinder::search_unaided(const Anatomy& model) const {
    const std::optional<Proposal> by_motion =
        proposal_by_motion(head_->rig, head_->shapes, head_->hints.anatomy);
    if (by_motion && by_motion->support == Support::firm) return trace(*by_motion, {});

    std::optional<Candidate> best;
    const std::optional<ReliefMatch> relief = search_relief(head_->rig, mesh_, model);
    if (relief && relief->likeness >= sure_likeness)
        consider({relief->placement, Support::broad}, 0, best);
    else if (relief && relief->likeness >= least_likeness)
        consider({relief->placement}, 2, best);
    for (const Placement& placement : placements_by_eyes(head_->rig, mesh_)) consider({placement}, 2, best);
    if (by_motion && !by_motion->placement.is_size_estimated) consider(*by_motion, 0, best);

    std::vector<Placement> places;
    if (best || relief) places.push_back(best ? proposal_from(best->anatomy).placement : relief->placement);
    best = with_sighting(std::move(best), places, model);
    return is_all_open(best) ? levelled(std::move(*best)) : best;
}

/// A flat anime face matches the model's relief best when it is nodded. But a head with openings was
/// modelled, not scanned, so if it is square to the world from side to side, it is level too.
Candidate FaceFinder::levelled(Candidate found) const {
    constexpr float greatest_nod_cosine = 0.85F, square = 0.9999F;
    const FaceFrame& frame = found.anatomy.frame;
    if (frame.up.y < greatest_nod_cosine || frame.up.y > square ||
        std::max(std::abs(frame.left.x), std::abs(frame.left.z)) < square)
        return found;
    Proposal proposal = found.proposal;
    FaceFrame& level = proposal.placement.frame = frame;
    level.up = {0, 1, 0};
    level.forward = normalized(cross(level.left, level.up));
    level.left = cross(level.up, level.forward);
    proposal.placement.mouth = level.to_face(frame.to_world(found.anatomy.mouth));
    std::optional<Candidate> again = trace(proposal, {});
    return std::move(is_all_open(again) && again->confidence.is_sure ? *again : found);
}

/// The landmark model overrules the surface only where it is sure, or steady and has the surface's second
/// cue.
std::optional<Candidate> FaceFinder::with_sighting(std::optional<Candidate> best,
                                                   std::span<const Placement> places,
                                                   const Anatomy& model) const {
    const std::optional<Sighting> seen = sight(places, best);
    if (!seen) return best;
    const bool has_second_cue = !places.empty() && are_one_face(places[0], seen->placement);
    if (is_all_open(best) && (has_second_cue || !seen->is_sure())) {
        if (seen->is_sure()) best->proposal.seen = proposal_from(*seen).seen;
        for (std::size_t o = 0; o < outline_names.size(); ++o)
            best->anatomy.outlines()[o]->seen = best->proposal.seen[o];
        return best;
    }
    if (!seen->is_sure() && !(has_second_cue && seen->is_steady())) {
        consider({seen->placement}, all_open, best);
        return best;
    }
    Proposal proposal = proposal_from(*seen);
    proposal.placement = nodded_to_fit(head_->rig, proposal.placement, model);
    std::optional<Candidate> as_seen = trace(proposal, {});
    // Eyeballs behind open lids, where the model saw none, give away a cartoon on which it is sure and wrong.
    const bool is_cartoon = is_all_open(best) && has_eyeballs(*best) && !(as_seen && has_eyeballs(*as_seen));
    return std::move(is_cartoon ? best : as_seen);
}

/// Looks at the head as it is, then without its glasses or hair, then as clay, until the model is sure.
std::optional<Sighting> FaceFinder::sight(std::span<const Placement> places,
                                          const std::optional<Candidate>& found) const {
    if (!has_face_model()) return std::nullopt;
    const FlatRig& rig = head_->rig;
    FlatRig shown{rig.positions, rig.normals, rig.triangles, rig.triangle_materials, rig.parts};
    Paint paint = engine_paint(*head_->asset, shown);
    std::optional<Sighting> best;
    const auto is_sure_after_a_look = [&] {
        std::vector<Placement> tried(places.begin(), places.end());
        if (best) tried.insert(tried.begin(), best->placement);
        const std::optional<Sighting> seen = sight_face(shown, paint, tried);
        if (seen && (!best || seen->is_sure() || seen->agreement > best->agreement)) best = seen;
        return best && best->is_sure();
    };
    if (is_sure_after_a_look()) return best;
    if (const std::optional<Candidate> face = best ? trace({best->placement}, {}) : found;
        face && mesh_.islands.size() > 1) {
        const Anatomy& anatomy = face->anatomy;
        for (std::uint32_t& v : shown.triangles)
            if (anatomy.mesh.island_of[v] != anatomy.skin_island && anatomy.tissues[v] != Tissue::eyeball)
                v = 0;
        if (is_sure_after_a_look()) return best;
    }
    paint = {std::vector(paint.triangles.size(), Colour{clay})};
    is_sure_after_a_look();
    return best;
}

} // namespace morphkit
