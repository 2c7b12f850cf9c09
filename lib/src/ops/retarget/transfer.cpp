#include "ops/retarget/transfer.hpp"

#include "base/geometry/transform.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

void describe_face(const Pairing& pairing, Retargeted& result) {
    const Anatomy& head = *pairing.head;
    const double mm = head.frame.eye_distance * mm_per_metre;
    result.landmarks = landmarks_of(head);
    result.measures_mm["eye_distance"] = mm;
    if (pairing.fit_error) result.measures_mm["fit_error"] = *pairing.fit_error * mm;
    if (pairing.is_poor) return;
    constexpr float widest_resting_gap = 0.12F;
    if (gap_of(head.lips, head.at) > widest_resting_gap)
        result.notes.push_back(
            {Note::Kind::warning, "retarget/open-mouth",
             "the head rests with its mouth open, and every shape is added to that; shut it first"});
}

} // namespace

Transfer::Transfer(const Pairing& pairing, const RetargetCorrections& corrections, const Shape* own_jaw_open)
    : pairing_(&pairing) {
    if (pairing.head && pairing.method != RetargetMethod::delta)
        corrected_.emplace(pairing, pairing.donor_shapes, corrections, own_jaw_open);
}

std::vector<Vec3> Transfer::operator()(const DonorShape& shape) const {
    if (corrected_) return (*corrected_)(shape);
    return pairing_->correspondence.carry(
        dense_deltas(shape.deltas, shape.deltas.positions, pairing_->donor_rig.positions.size()));
}

Retargeted report_of(const Pairing& pairing) {
    Retargeted result{.method = pairing.method, .reason = pairing.reason};
    if (pairing.head)
        describe_face(pairing, result);
    else if (!pairing.is_poor && pairing.method != RetargetMethod::delta)
        result.notes.push_back(
            {Note::Kind::info, "retarget/no-face", "no face was found, so no corrections were made"});
    return result;
}

} // namespace morphkit
