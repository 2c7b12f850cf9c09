#include "ops/retarget/jaw_motion.hpp"

#include "base/geometry/transform.hpp"
#include "model/rig/face_shapes.hpp"

namespace morphkit {
namespace {

/// From the height of the chin: where the skin of the throat stops going with the jaw.
constexpr float on_jaw = -0.3F, under_jaw = -0.6F;

/// The mean over the face, from the donor's face space to the head's.
Linear mean_stretch(const Pairing& pairing) {
    const Anatomy &head = *pairing.head, &donor = *pairing.donor;
    Linear mean{{}};
    float area = 0;
    for (const std::uint32_t v : head.skin_vertices) {
        const Vec3 at = head.at[v];
        if (!pairing.correspondence.places[v] || head.depths[v] > 0 || at.y > jaw_hinge.y ||
            at.y < head.chin_tip.y || at.z < jaw_hinge.z)
            continue;
        area += head.areas[v];
        for (std::size_t k = 0; k < 3; ++k)
            mean.columns[k] += head.frame.vector_to_face(pairing.correspondence.transforms[v](
                                   donor.frame.vector_to_world(Linear{}.columns[k]))) *
                               head.areas[v];
    }
    for (Vec3& column : mean.columns) column = column / area;
    return area > 0 ? mean : Linear{};
}

} // namespace

JawMotion::JawMotion(const Pairing& pairing, const DonorShape* jaw_open)
    : pairing_(&pairing), stretch_(mean_stretch(pairing)), shares_(pairing.head->at.size()) {
    const Anatomy& donor = *pairing.donor;
    donor_chin_ = chin_patch(donor, pairing.donor_rig.positions);
    if (jaw_open == nullptr) return;
    const float chin_travel = length(delta_at(jaw_open->deltas, *pairing.donor->chin));
    const std::vector<std::uint32_t> teeth = vertices_of(donor, Tissue::lower_teeth);
    for (const std::uint32_t v : teeth)
        if (length(delta_at(jaw_open->deltas, v)) > chin_travel / 4) donor_teeth_.push_back(v);
    if (2 * donor_teeth_.size() < teeth.size()) donor_teeth_.clear();

    const Mat4 open = on_donor(*jaw_open);
    for (std::size_t v = 0; v < shares_.size(); ++v) {
        const std::optional<SurfacePoint>& place = pairing.correspondence.places[v];
        if (!place) continue;
        const Vec3 at = place->in(donor.at), with_jaw = transform_point(open, at) - at;
        const float share = dot(donor.frame.vector_to_face(delta_at(jaw_open->deltas, *place)), with_jaw) /
                            (dot(with_jaw, with_jaw) + 1e-3F);
        shares_[v] =
            std::clamp(share, 0.0F, 1.0F) *
            ramp(pairing.head->at[v].y - pairing.head->chin_tip.y, under_jaw, on_jaw) *
            (pairing.method == RetargetMethod::frames ? 1
                                                      : share_in_face(*pairing.head, pairing.head->at[v]));
    }
}

Mat4 JawMotion::on_donor(const DonorShape& shape) const {
    // Skin slides over the bone, and the lower lip alone can pull the chin. So where the donor has teeth that
    // move, they show its jaw better.
    const Anatomy& donor = *pairing_->donor;
    if (donor_teeth_.empty() && !shape.is("jaw") && !shape.is("viseme") && shape.standard != nullptr)
        return {};
    std::vector<Vec3> from, to;
    for (const std::uint32_t v : donor_teeth_.empty() ? donor_chin_ : donor_teeth_) {
        from.push_back(donor.at[v]);
        to.push_back(donor.at[v] + donor.frame.vector_to_face(delta_at(shape.deltas, v)));
    }
    return from == to ? Mat4{} : fit_rigid(from, to, std::vector<float>(from.size(), 1));
}

Vec3 JawMotion::in_head(Vec3 donor_place) const {
    return pairing_->head->mouth + stretch_(donor_place - pairing_->donor->mouth);
}

Mat4 JawMotion::on_head(const Mat4& donor_jaw) const {
    if (donor_jaw == Mat4{}) return {};
    const Vec3 shift =
        in_head(transform_point(donor_jaw, jaw_hinge)) - transform_vector(donor_jaw, in_head(jaw_hinge));
    return from_columns(column(donor_jaw, 0), column(donor_jaw, 1), column(donor_jaw, 2), to_double(shift));
}

void JawMotion::make_rigid(const Mat4& donor_jaw, std::vector<Vec3>& posed) const {
    if (donor_jaw == Mat4{}) return;
    const Anatomy &head = *pairing_->head, &donor = *pairing_->donor;
    const Mat4 jaw = on_head(donor_jaw);
    for (std::size_t v = 0; v < posed.size(); ++v) {
        if (shares_[v] == 0) continue;
        const Vec3 at = pairing_->correspondence.places[v]->in(donor.at);
        const Vec3 stretched = head.frame.vector_to_face(pairing_->correspondence.transforms[v](
            donor.frame.vector_to_world(transform_point(donor_jaw, at) - at)));
        posed[v] += (transform_point(jaw, head.at[v]) - head.at[v] - stretched) * shares_[v];
    }
}

} // namespace morphkit
