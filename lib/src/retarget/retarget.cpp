#include "morphkit/retarget.hpp"

#include "retarget/install.hpp"
#include "retarget/transfer.hpp"

namespace morphkit {

Retargeted retarget(const Asset& donor, const Asset& head, const RetargetOptions& options) {
    check_landmarks(options.landmarks);
    const Pairing pairing = pair_up(donor, head, {options.method, options.landmarks});
    Retargeted result = report_of(pairing);
    if (pairing.is_poor) return result;

    std::vector<DonorShape> all = donor_shapes(donor, pairing.donor_rig);
    const std::vector<DonorShape> own = donor_shapes(head, pairing.head_rig),
                                  chosen = chosen_shapes(all, own, options);
    const DonorShape* kept_jaw_open =
        find_shape(chosen, "jawOpen") == nullptr ? find_shape(own, "jawOpen") : nullptr;
    const Transfer transfer(pairing, std::move(all), options.corrections,
                            kept_jaw_open != nullptr ? &kept_jaw_open->deltas : nullptr);
    install_shapes(donor, chosen, head, pairing.head_rig, own, options, std::cref(transfer), result);
    return result;
}

} // namespace morphkit
