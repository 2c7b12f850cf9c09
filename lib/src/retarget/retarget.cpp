#include "morphkit/retarget.hpp"

#include "geometry/transform.hpp"
#include "retarget/install.hpp"
#include "retarget/shaper.hpp"
#include "rig/shapes.hpp"

namespace morphkit {
namespace {

void describe_face(const Pairing& pairing, Retargeted& result) {
    const Face& head = *pairing.head;
    const double mm = head.frame.eye_distance * mm_per_metre;
    result.landmarks = landmarks_of(head);
    result.measures_mm["eye_distance"] = mm;
    if (pairing.fit_error) result.measures_mm["fit_error"] = *pairing.fit_error * mm;
    if (!head.lids[0].is_open || !head.lids[1].is_open)
        result.notes.push_back({Note::Kind::warning, "retarget/no-lids",
                                "the head's skin has no opening at an eye, so a blink only stretches it; "
                                "check the eye's landmarks"});
    if (!head.lips.is_open)
        result.notes.push_back({Note::Kind::warning, "retarget/sealed-lips",
                                "the head's lips are one surface, so they stretch and cannot part; cut them "
                                "apart in a modelling program"});
}

} // namespace

Retargeted retarget(const Asset& donor, const Asset& head, const RetargetOptions& options) {
    check_landmarks(options.landmarks);
    const Pairing pairing = pair_up(donor, head, options.method, options.landmarks);
    Retargeted result{.method = pairing.method, .reason = pairing.reason};
    if (pairing.head) describe_face(pairing, result);
    if (pairing.is_poor) return result;

    const std::vector<DonorShape> all = donor_shapes(donor, pairing.donor_rig);
    const std::vector<DonorShape> own = donor_shapes(head, pairing.head_rig);
    const std::vector<DonorShape> chosen = chosen_shapes(all, own, options);
    std::optional<Shaper> shaper;
    if (pairing.head && pairing.method != RetargetMethod::delta) {
        const DonorShape* kept_jaw_open =
            find_shape(chosen, "jawOpen") == nullptr ? find_shape(own, "jawOpen") : nullptr;
        shaper.emplace(pairing, all, options.corrections,
                       kept_jaw_open != nullptr ? &kept_jaw_open->deltas : nullptr);
    } else if (pairing.method != RetargetMethod::delta) {
        result.notes.push_back(
            {Note::Kind::info, "retarget/no-face", "no face was found, so no corrections were made"});
    }
    const auto deltas_of = [&](const DonorShape& shape) {
        if (shaper) return (*shaper)(shape);
        return pairing.correspondence.carry(
            dense_deltas(shape.deltas, shape.deltas.positions, pairing.donor_rig.positions.size()));
    };
    install_shapes(donor, chosen, head, pairing.head_rig, own, options, deltas_of, result);
    return result;
}

} // namespace morphkit
