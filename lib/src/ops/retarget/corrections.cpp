#include "ops/retarget/corrections.hpp"

#include "base/geometry/point_tree.hpp"
#include "base/geometry/transform.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/face_shapes.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

constexpr Vec3 lip_region{0.55F, 1, 0};
constexpr float touching_gap = 0.012F;

/// How far an eye turns at full weight, for a donor whose eyes turn on joints.
constexpr double gaze_sideways_deg = 30, gaze_up_deg = 20, gaze_down_deg = 25;

bool is_tooth(Tissue tissue) {
    return tissue == Tissue::upper_teeth || tissue == Tissue::lower_teeth;
}

/// For a lining that is no part of the skin, how much each vertex goes with the jaw: as the teeth or tongue
/// that it joins do, and else by its height.
std::vector<Vec3> loose_lining_shares(const Anatomy& head) {
    constexpr float reach = 0.4F;
    const std::vector<Vec3> areas = vertex_areas(head.at, head.mesh.triangles);
    std::vector<float> pulls(head.at.size(), SmoothField::fixed);
    std::vector<Vec3> shares(head.at.size());
    for (std::size_t v = 0; v < shares.size(); ++v) {
        const Tissue tissue = head.tissues[v];
        const bool is_loose = tissue == Tissue::cavity && head.mesh.island_of[v] != head.skin_island;
        if (is_loose) pulls[v] = length(areas[v]) / (reach * reach);
        shares[v].x = (is_loose ? head.at[v].y < head.mouth.y
                                : tissue == Tissue::lower_teeth || tissue == Tissue::tongue)
                          ? 1
                          : 0;
    }
    return SmoothField(head.at, head.mesh.triangles, pulls).solve(std::move(shares));
}

/// The vertices of pieces that take no part in the face, and those of the skin that they lie on, as where a
/// face meets the neck of a separate body.
std::vector<std::pair<std::uint32_t, std::uint32_t>> touching_vertices(const Anatomy& head) {
    constexpr float rounding = 2e-4F;
    const PointTree skin(head.at, head.skin_vertices);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (std::uint32_t v = 0; v < head.at.size(); ++v)
        if (head.mesh.island_of[v] != head.skin_island && head_region.contains(head.at[v]) &&
            (head.tissues[v] == Tissue::other || head.tissues[v] == Tissue::skin))
            for (const std::uint32_t twin : skin.within(head.at[v], rounding, 1)) pairs.emplace_back(v, twin);
    return pairs;
}

Mat4 gaze_turn(const Anatomy& donor, std::size_t side, const DonorShape& shape) {
    std::vector<Vec3> from, to;
    for (const std::uint32_t v : donor.eyes[side].turning) {
        from.push_back(donor.at[v]);
        to.push_back(donor.at[v] + donor.frame.vector_to_face(delta_at(shape.deltas, v)));
    }
    constexpr double least_turn_deg = 3;
    if (const Mat4 turn = fit_rigid(from, to, std::vector<float>(from.size(), 1));
        shape.is_frame || angle_deg(column(turn, 2), {0, 0, 1}) > least_turn_deg)
        return turn;
    if (shape.standard == nullptr) return {};
    if (shape.is("eyeLookUp"))
        return rotation_matrix(axis_angle({1, 0, 0}, -gaze_up_deg / degrees_per_radian));
    if (shape.is("eyeLookDown"))
        return rotation_matrix(axis_angle({1, 0, 0}, gaze_down_deg / degrees_per_radian));
    const bool is_leftward = shape.is("eyeLookOut") == (side == 0);
    return rotation_matrix(
        axis_angle({0, 1, 0}, (is_leftward ? 1 : -1) * gaze_sideways_deg / degrees_per_radian));
}

/// The cornea takes the lids a little with it. This makes up what the donor's lids lack of that sideways.
void drag_lids(const Anatomy& head, std::size_t side, const Mat4& turn, std::vector<Vec3>& posed) {
    constexpr float least_share = 0.1F, on_lids = 0.08F, off_lids = 0.3F;
    const Contact& middle = head.eyes[side].lids.middle();
    const float wanted = least_share * head.eyes[side].pivot().radius * static_cast<float>(column(turn, 2).x);
    const float lack = wanted - (middle.upper.in(posed).x - middle.upper.in(head.at).x);
    if (lack * wanted <= 0 || std::abs(lack) > std::abs(2 * wanted)) return;
    const Vec3 centre = head.middle_of(middle);
    for (const std::uint32_t v : head.skin_vertices)
        posed[v].x += lack * ramp(length(head.at[v] - centre), off_lids, on_lids);
}

/// By inverse distance weighting, so that its edge stays on the lids.
void carry_white(const Anatomy& head, const Eye& ball, std::vector<Vec3>& posed) {
    constexpr float least_distance = 1e-4F;
    for (const std::uint32_t v : ball.white) {
        Vec3 sum;
        float total = 0;
        for (const std::uint32_t lid : ball.rim) {
            const float weight = std::pow(length(head.at[v] - head.at[lid]) + least_distance, -3.0F);
            sum += (posed[lid] - head.at[lid]) * weight;
            total += weight;
        }
        posed[v] = head.at[v] + sum / total;
    }
}

} // namespace

CorrectedTransfer::CorrectedTransfer(const Pairing& pairing, std::span<const DonorShape> shapes,
                                     const RetargetCorrections& corrections, const Shape* own_jaw_open)
    : pairing_(&pairing), corrections_(corrections), jaw_open_(find_shape(shapes, "jawOpen")),
      skin_(pairing, jaw_open_), attachments_(pairing.head_rig, *pairing.head), tongue_(pairing, skin_.jaw()),
      lining_shares_(loose_lining_shares(*pairing.head)), touching_(touching_vertices(*pairing.head)) {
    const Anatomy& head = *pairing.head;
    for (const auto& place : pairing.correspondence.places) is_placed_.push_back(place.has_value());
    for (std::size_t side = 0; side < 2 && corrections.eyes; ++side) clearances_.emplace_back(head, side);
    if (corrections.lips)
        clearances_.emplace_back(
            head, head.lips, lip_region, triangles_where(head.mesh.triangles, [&](std::uint32_t v) {
                return is_hard(v) ||
                       (head.mesh.island_of[v] != head.skin_island && head.tissues[v] == Tissue::tongue);
            }));
    if (own_jaw_open != nullptr)
        for (const Vec3 place : displaced(pairing.head_rig.positions, *own_jaw_open))
            opened_.push_back(head.frame.to_face(place));
    else if (jaw_open_ != nullptr)
        opened_ = pose_of(*jaw_open_, {});
}

bool CorrectedTransfer::is_hard(std::uint32_t vertex) const {
    const Anatomy& head = *pairing_->head;
    return head.mesh.island_of[vertex] == head.skin_island ? skin_.lining().is_bony[vertex]
                                                           : is_tooth(head.tissues[vertex]);
}

void CorrectedTransfer::move_mouth_parts(HeadPose& pose) const {
    constexpr float with_skull = 0.2F, with_jaw = 0.8F;
    const Anatomy& head = *pairing_->head;
    for (std::uint32_t v = 0; v < pose.at.size(); ++v) {
        const Tissue tissue = head.tissues[v];
        // A head of the donor's topology has the donor's own soft gums and tongue.
        if (is_placed_[v] && pairing_->method == RetargetMethod::frames) continue;
        if (head.mesh.island_of[v] == head.skin_island) continue;
        if (tissue == Tissue::upper_teeth) pose.at[v] = head.at[v];
        if (tissue == Tissue::lower_teeth || tissue == Tissue::tongue)
            pose.at[v] = transform_point(pose.jaw, head.at[v]);
        // The lining of a mouth may be a piece of its own.
        if (tissue == Tissue::cavity)
            pose.at[v] = head.at[v] + (transform_point(pose.jaw, head.at[v]) - head.at[v]) *
                                          ramp(lining_shares_[v].x, with_skull, with_jaw);
    }
}

void CorrectedTransfer::turn_eyeballs(const DonorShape& shape, std::vector<Vec3>& posed) const {
    // Eyeballs of the donor's own topology can do whatever a shape of its own asks, such as widen their
    // pupils.
    if (shape.standard == nullptr && !shape.is_frame && pairing_->method == RetargetMethod::frames) return;
    const Anatomy& head = *pairing_->head;
    for (std::size_t side = 0; side < 2; ++side) {
        const Eye& ball = head.eyes[side];
        const bool is_looking =
            shape.standard == nullptr || (shape.is("eyeLook") && eye_of(*shape.standard) == side);
        const bool turns =
            shape.is_frame || (is_looking && !is_skin_joint(*pairing_->head_asset, head.eyes[side].joint));
        const Mat4 turn = turns ? gaze_turn(*pairing_->donor, side, shape) : Mat4{};
        // A flat iris slides over its white, and sinks back to let the lid past.
        constexpr float iris_retreat = 0.12F;
        const bool is_flat = !ball.white.empty(),
                   retreats = is_flat && shape.is("eyeBlink") && eye_of(*shape.standard) == side;
        for (const std::uint32_t v : ball.turning) {
            const Vec3 arm = is_flat ? Vec3{0, 0, ball.pivot().radius / 2} : head.at[v] - ball.pivot().centre;
            posed[v] =
                head.at[v] + (transform_vector(turn, arm) - arm) - Vec3{0, 0, retreats ? iris_retreat : 0};
        }
        if (shape.is("eyeLook") && is_looking && !ball.turning.empty() &&
            pairing_->method != RetargetMethod::frames)
            drag_lids(head, side, gaze_turn(*pairing_->donor, side, shape), posed);
    }
}

void CorrectedTransfer::make_contact(const DonorShape& shape, std::vector<Vec3>& posed) const {
    const Anatomy &donor = *pairing_->donor, &head = *pairing_->head;
    const std::vector<Vec3> on_donor = donor.with_shape(donor.at, shape.deltas);
    for (std::size_t side = 0; side < 2; ++side) {
        // A full blink may leave a seventh of the opening; a squint leaves half.
        constexpr float blinking = 0.15F, squinting = 0.35F;
        const float left_open =
            gap_of(donor.eyes[side].lids, on_donor) / gap_of(donor.eyes[side].lids, donor.at);
        const bool may_blink =
            shape.standard == nullptr && donor.eyes[side].lids.is_open && std::isfinite(left_open);
        close_lids(head, head.eyes[side].lids,
                   shape.is("eyeBlink") && eye_of(*shape.standard) == side ? 1
                   : may_blink ? ramp(left_open, squinting, blinking)
                               : 0,
                   posed);
    }
    if (!head.lips.is_open) return;
    if (shape.is("mouthClose") && jaw_open_ != nullptr) {
        const float open = gap_of(donor.lips, donor.with_shape(donor.at, jaw_open_->deltas));
        return close_lips(
            head, gap_of(donor.lips, donor.with_shape(on_donor, jaw_open_->deltas)) < open / 3 ? 1 : 0,
            posed);
    }
    keep_lips_shut(head, donor, on_donor, posed);
    // Lips that rest apart are shut only by a shape that narrows the donor's until they touch.
    const float rest = gap_of(donor.lips, donor.at), gap = gap_of(donor.lips, on_donor);
    if (gap_of(head.lips, head.at) > touching_gap)
        close_lips(head,
                   ramp(gap, 2 * touching_gap, touching_gap) *
                       ramp(rest - gap, touching_gap / 4, touching_gap / 2),
                   posed);
}

std::vector<Vec3> CorrectedTransfer::pose_of(const DonorShape& shape, std::span<const Vec3> base) const {
    const Anatomy& head = *pairing_->head;
    HeadPose pose = skin_(shape);
    const std::vector<Vec3> carried = pose.at;
    std::vector<Vec3>& posed = pose.at;
    move_grafted_lids(pairing_->grafted_lids, pairing_->head_rig, head, *pairing_->donor, shape, posed);
    if (corrections_.jaw) move_mouth_parts(pose);
    if (corrections_.eyes) turn_eyeballs(shape, posed);

    for (std::size_t v = 0; v < base.size(); ++v) posed[v] += base[v] - head.at[v];
    const std::vector<Vec3> unsealed = posed;
    if (corrections_.contact) make_contact(shape, posed);
    for (const std::uint32_t v : head.skin_vertices)
        if (is_hard(v)) posed[v] = unsealed[v];
    for (const Clearance& clearance : clearances_) clearance.apply(posed);
    if (corrections_.lips && pairing_->method != RetargetMethod::frames && !shape.is("eye") &&
        !shape.is("brow"))
        keep_lining_inside(head, posed);
    if (corrections_.eyes && shape.is("eyeBlink")) clearances_[eye_of(*shape.standard)].apply_halfway(posed);
    if (corrections_.eyes && shape.is("eyeBlink") && pairing_->method != RetargetMethod::frames)
        unfold_shut_lid(head, head.eyes[eye_of(*shape.standard)].lids, posed);
    for (std::size_t v = 0; v < base.size(); ++v) posed[v] -= base[v] - head.at[v];
    for (const Eye& ball : head.eyes) carry_white(head, ball, posed);

    // The tongue comes last, since the lips must not give way to it as they do to teeth.
    if (corrections_.jaw && pairing_->method != RetargetMethod::frames &&
        (shape.is("tongueOut") || shape.is("viseme") || shape.standard == nullptr))
        tongue_.move(dense_deltas(shape.deltas, shape.deltas.positions, pairing_->donor->at.size()),
                     shape.is("tongueOut"), pose);
    if (corrections_.attachments) attachments_.carry(carried, is_placed_, posed);
    // Large lids stretch the skin under the brows, which must not come down with it.
    for (const Attachment& attachment : head.attachments)
        if (attachment.kind == Attachment::Kind::brows && pairing_->method != RetargetMethod::frames &&
            (shape.is("eyeBlink") || shape.is("eyeLook")))
            for (const std::uint32_t v : attachment.vertices) posed[v] = head.at[v];
    if (corrections_.attachments && base.empty()) attachments_.keep_out_of_skin(posed);
    // What looks like a seam parts if it does on a donor of the same topology.
    const bool follows_donor = pairing_->method == RetargetMethod::frames;
    for (std::size_t v = 0; v < posed.size(); ++v)
        if (const std::uint32_t first = head.mesh.same_as[v]; first != v)
            posed[v] = posed[first] + (follows_donor && is_placed_[v] ? carried[v] - carried[first]
                                                                      : head.at[v] - head.at[first]);
    for (const auto& [v, skin] : touching_)
        if (!is_placed_[v]) posed[v] = posed[skin];
    return std::move(pose.at);
}

std::vector<Vec3> CorrectedTransfer::operator()(const DonorShape& shape) const {
    const Anatomy& head = *pairing_->head;
    if (shape.is("tongueOut") && !tongue_.exists() && pairing_->method != RetargetMethod::frames)
        return std::vector<Vec3>(head.at.size());
    std::vector<Vec3> deltas = pose_of(shape, shape.is("mouthClose") ? opened_ : std::span<const Vec3>{});
    for (std::size_t v = 0; v < deltas.size(); ++v) {
        // Smooth filling never quite reaches zero, and a shape is stored by the vertices that it moves.
        constexpr float least_motion = 2e-4F;
        const Vec3 motion = deltas[v] - head.at[v];
        deltas[v] = length(motion) < least_motion ? Vec3{} : head.frame.vector_to_world(motion);
    }
    // What only the donor has, such as pupils that widen, leaves no more than its noise on the skin.
    constexpr float least_shape = 0.004F;
    const auto is_noise = [&](Vec3 delta) { return length(delta) < least_shape * head.frame.eye_distance; };
    if (!shape.is_frame && std::ranges::all_of(deltas, is_noise)) std::ranges::fill(deltas, Vec3{});
    return deltas;
}

} // namespace morphkit
