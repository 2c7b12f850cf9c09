#include "morphkit/retarget.hpp"

#include "bones/poses_to_shapes.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "retarget/install.hpp"
#include "retarget/landmarks.hpp"
#include "retarget/transfer.hpp"

namespace morphkit {

Retargeted retarget(const Asset& donor, const Asset& head, const RetargetOptions& options) {
    if (const std::optional<Asset> shaped = bones::poses_as_shapes(donor))
        return retarget(*shaped, head, options);
    if (const std::optional<Asset> shaped = bones::poses_as_shapes(head)) {
        Retargeted result = retarget(donor, *shaped, options);
        result.notes.push_back(
            {Note::Kind::warning, "bones/undone",
             "the head's shapes were on joints, and are plain shapes now; run bones last"});
        return result;
    }
    check_landmarks(options.landmarks);
    const Pairing pairing = pair_up(
        donor, head,
        {options.method, options.landmarks, options.donor_hints, options.head_hints, /*is_one_face=*/true});
    Retargeted result = report_of(pairing);
    if (pairing.is_poor) return result;
    if (!pairing.other_faces.empty())
        result.notes.push_back(
            {Note::Kind::warning, "retarget/other-faces",
             fmt::format("the file holds other LODs or characters, which are left as they were: {}",
                         printable(joined(pairing.other_faces)))});
    const std::vector<DonorShape>& own = pairing.head_shapes;
    const std::vector<DonorShape> chosen = chosen_shapes(pairing.donor_shapes, own, options);
    const DonorShape* kept_jaw_open =
        find_shape(chosen, "jawOpen") == nullptr ? find_shape(own, "jawOpen") : nullptr;
    const Transfer transfer(pairing, options.corrections,
                            kept_jaw_open != nullptr ? &kept_jaw_open->deltas : nullptr);
    install_shapes(donor, chosen, head, pairing.head_rig, own, options, std::cref(transfer), result);
    return result;
}

} // namespace morphkit
