#include "ops/retarget/skin_motion.hpp"

#include "base/geometry/transform.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// In eye distances: how far the motion of matched skin reaches into hidden skin, and into the rest.
constexpr float hidden_reach = 0.22F, outer_reach = 0.5F;
/// By this depth in the mouth, a vertex belongs to the jaw or to the skull and to nothing else.
constexpr float bone_depth = 0.5F;

constexpr float top_of_forehead = 1.6F, beyond_ears = 2;
/// In the mouth, a share of the jaw's motion below the first is none, and one above the second is all.
constexpr float skull_share = 0.3F, jaw_share = 0.7F;
/// Above and below these heights over the line of the lips, the lining is surely the roof or the floor.
constexpr float roof_height = 0.1F, floor_height = -0.17F;

bool is_settled(const Pairing& pairing, std::uint32_t v) {
    const Anatomy& head = *pairing.head;
    return pairing.correspondence.places[v] || head.at[v].y < head.chin_tip.y + foot_of_neck ||
           head.at[v].y > top_of_forehead || std::abs(head.at[v].x) > beyond_ears;
}

std::vector<float> fill_pulls(const Pairing& pairing, const Lining& lining) {
    const Anatomy& head = *pairing.head;
    std::vector<float> pulls(head.at.size());
    for (const std::uint32_t v : head.skin_vertices) {
        // The rim of a lid must keep up with its outer edge, so the pull starts behind it.
        const float reach = head.depths[v] > 0 ? hidden_reach : outer_reach;
        pulls[v] =
            is_settled(pairing, v) || lining.is_bony[v]
                ? SmoothField::fixed
                : head.areas[v] / (reach * reach) * (1 + 8 * ramp(head.depths[v], lip_thickness, bone_depth));
    }
    for (const Lining::Backing& backing : lining.backings)
        pulls[backing.vertex] +=
            8 * backing.share * head.areas[backing.vertex] / (hidden_reach * hidden_reach);
    return pulls;
}

/// Between the vertices of a coarse donor its motion is flat, which would show as facets on a finer head.
SmoothField facet_smoother(const Pairing& pairing) {
    const Anatomy &head = *pairing.head, &donor = *pairing.donor;
    constexpr float share_of_edge = 0.35F, rim_width = 0.03F, corner_radius = 0.12F, corner_blur = 0.025F;
    const Places& places = pairing.correspondence.places;
    std::vector<float> pulls(head.at.size(), SmoothField::fixed);
    for (const std::uint32_t v : head.skin_vertices) {
        // At a corner of the mouth, neighbours may have matched opposite lips, and would crumple.
        for (const Contact* corner : {&head.lips.contacts.front(), &head.lips.contacts.back()})
            if (const float reach =
                    corner_blur * ramp(length(head.at[v] - head.middle_of(*corner)), corner_radius, 0);
                reach > 1e-3F && pairing.method != RetargetMethod::frames)
                pulls[v] = head.areas[v] / (reach * reach);
        if (pulls[v] != SmoothField::fixed) continue;
        const auto is_rim = [&](const Outline* outline) { return outline->distance_of(v) < rim_width; };
        if (!places[v] || pairing.method == RetargetMethod::frames ||
            std::ranges::any_of(head.outlines(), is_rim))
            continue;
        const float excess =
            share_of_edge * (std::sqrt(donor.areas[donor.mesh.same_as[places[v]->nearest_vertex()]]) -
                             std::sqrt(head.areas[v]));
        if (excess > 1e-3F) pulls[v] = head.areas[v] / (excess * excess);
    }
    return {head.at, triangles_where(head.skin, [&](std::uint32_t v) { return places[v].has_value(); }),
            pulls};
}

/// On a face as short as an anime one, the donor's full depth of motion would dig grooves across the cheeks.
float relief_share(const Anatomy& head, const Anatomy& donor) {
    constexpr float usual_height = 0.88F, anime_height = 0.68F, least_share = 0.35F;
    return std::lerp(1.0F, least_share, ramp(head.mouth.y / donor.mouth.y, usual_height, anime_height));
}

} // namespace

SkinMotion::SkinMotion(const Pairing& pairing, const DonorShape* jaw_open)
    : pairing_(&pairing), jaw_(pairing, jaw_open),
      lining_(find_lining(*pairing.head, pairing.correspondence.places)),
      fill_(pairing.head->at, pairing.head->skin, fill_pulls(pairing, lining_)),
      facets_(facet_smoother(pairing)), jaw_shares_(pairing.head->at.size()) {
    if (jaw_open != nullptr) find_jaw_shares(*jaw_open);
}

HeadPose SkinMotion::carried(const DonorShape& shape) const {
    const Anatomy &head = *pairing_->head, &donor = *pairing_->donor;
    const std::vector<Vec3> deltas = dense_deltas(shape.deltas, shape.deltas.positions, donor.at.size());
    const Mat4 donor_jaw = jaw_.on_donor(shape);
    HeadPose pose{facets_.solve(pairing_->correspondence.carry(deltas)), jaw_.on_head(donor_jaw)};
    const float relief = donor_jaw == Mat4{} && pairing_->method == RetargetMethod::fit && shape.is("mouth")
                             ? relief_share(head, donor)
                             : 1;
    for (std::size_t v = 0; v < pose.at.size(); ++v) {
        const Vec3 motion = head.frame.vector_to_face(pose.at[v]);
        pose.at[v] = head.at[v] + Vec3{motion.x, motion.y, motion.z * relief};
    }
    jaw_.make_rigid(donor_jaw, pose.at);
    return pose;
}

void SkinMotion::find_jaw_shares(const DonorShape& jaw_open) {
    const Anatomy& head = *pairing_->head;
    const HeadPose open = carried(jaw_open);
    std::vector<float> pulls(head.at.size());
    std::vector<Vec3> shares(head.at.size());
    for (const std::uint32_t v : head.skin_vertices) {
        const float height = head.at[v].y - head.mouth.y;
        if (is_settled(*pairing_, v)) {
            pulls[v] = SmoothField::fixed;
            const Vec3 with_jaw = transform_point(open.jaw, head.at[v]) - head.at[v];
            if (head.at[v].y < head.mouth.y / 2)
                shares[v].x = std::clamp(
                    dot(open.at[v] - head.at[v], with_jaw) / (dot(with_jaw, with_jaw) + 1e-3F), 0.0F, 1.0F);
        } else if (is_in_mouth(head, v) && head.depths[v] > lip_thickness &&
                   (height > roof_height || height < floor_height)) {
            pulls[v] = SmoothField::fixed;
            shares[v].x = height > 0 ? 0 : 1;
        }
    }
    // Teeth cross the line of the bite, but hang from the roof or stand on the floor, and so take its share.
    shares = SmoothField(head.at, head.skin, pulls).solve(std::move(shares));
    for (const std::uint32_t v : head.skin_vertices) {
        jaw_shares_[v] = shares[v].x;
        if (is_in_mouth(head, v))
            jaw_shares_[v] += (ramp(shares[v].x, skull_share, jaw_share) - shares[v].x) *
                              ramp(head.depths[v], lip_thickness / 2, 2 * lip_thickness);
    }
}

Vec3 SkinMotion::on_bone(std::uint32_t vertex, const Mat4& jaw) const {
    const Vec3 rest = pairing_->head->at[vertex];
    return rest + (transform_point(jaw, rest) - rest) * jaw_shares_[vertex];
}

HeadPose SkinMotion::operator()(const DonorShape& shape) const {
    const Anatomy& head = *pairing_->head;
    HeadPose pose = carried(shape);

    std::vector<Vec3> slides(head.at.size());
    for (const std::uint32_t v : head.skin_vertices)
        if (is_settled(*pairing_, v)) slides[v] = pose.at[v] - on_bone(v, pose.jaw);
    for (const auto& [v, outer, share] : lining_.backings)
        slides[v] = (head.at[v] + outer.in(pose.at) - outer.in(head.at) - on_bone(v, pose.jaw)) * share;
    slides = fill_.solve(std::move(slides));
    for (const std::uint32_t v : head.skin_vertices)
        if (!is_settled(*pairing_, v)) pose.at[v] = on_bone(v, pose.jaw) + slides[v];
    return pose;
}

} // namespace morphkit
