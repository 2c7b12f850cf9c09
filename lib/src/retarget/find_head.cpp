#include "retarget/find_head.hpp"

#include <algorithm>
#include <cmath>

#include "face/find_anatomy.hpp"
#include "face/find_frame.hpp"
#include "geometry/near_seams.hpp"
#include "retarget/eye_pairs.hpp"
#include "retarget/relief_search.hpp"

namespace morphkit {
namespace {

/// Below the first likeness to the donor's relief, a surface is a face only if its eyes or mouth open.
constexpr float sure_likeness = 0.6F, least_likeness = 0.3F;
constexpr int all_open = 3;
/// Around an eye or the mouth of one placement: where another must have it, to be of the same face.
constexpr Bounds same_feature{{-0.2F, -0.2F, -0.6F}, {0.2F, 0.2F, 0.6F}};

bool are_one_face(const Placement& a, const Placement& b) {
    const auto agree = [&](Vec3 in_a, Vec3 in_b) {
        return same_feature.contains(a.frame.to_face(b.frame.to_world(in_b)) - in_a);
    };
    constexpr Vec3 left_eye{0.5F, 0, 0};
    return agree(left_eye, left_eye) && agree(-left_eye, -left_eye) && agree(a.mouth, b.mouth);
}

} // namespace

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

std::optional<TracedFace> HeadFinder::trace(const Placement& placement) const {
    return traced_face(head_->rig,
                       find_anatomy(*asset_, head_->rig, shapes_, seams_, placement, head_->hints.anatomy),
                       *given_);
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
    if (own && head_->hints.anatomy.mouth && given_->empty()) return trace(*own);

    std::optional<TracedFace> best;
    const auto consider = [&](const Placement& placement, int least_openings) {
        if (best && openings_of(*best) == all_open) return;
        std::optional<TracedFace> face = trace(placement);
        if (face &&
            openings_of(*face) >= (best ? std::max(least_openings, openings_of(*best) + 1) : least_openings))
            best = std::move(face);
    };
    const std::optional<ReliefMatch> relief = search_relief(head_->rig, mesh_, donor);
    if (const auto placed =
            placement_by_landmarks(donor, relief ? std::optional(relief->placement) : std::nullopt))
        return trace(*placed);
    if (relief && relief->likeness >= least_likeness)
        consider(relief->placement, relief->likeness >= sure_likeness ? 0 : 2);
    for (const Placement& placement : placements_by_eyes(head_->rig, mesh_)) consider(placement, 2);
    if (own) consider(*own, 0);
    return best;
}

} // namespace morphkit
