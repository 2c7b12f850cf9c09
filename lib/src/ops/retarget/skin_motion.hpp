#pragma once

#include "base/geometry/smooth_field.hpp"
#include "ops/retarget/jaw_motion.hpp"
#include "ops/retarget/lining.hpp"

namespace morphkit {

/// A pose of the head, in its face space.
struct HeadPose {
    std::vector<Vec3> at;
    Mat4 jaw; ///< The jaw's rigid motion.
};

/// Moves all of the head's skin, the unmatched too. The lining of the mouth goes with the cheek or lip that
/// it backs, and further in with the jaw or the skull. What else the matched skin does dies away into the
/// sockets and down the neck.
class SkinMotion {
public:
    /// The pairing must have faces, and outlive this. `jaw_open` may be null.
    SkinMotion(const Pairing& pairing, const DonorShape* jaw_open);

    /// Threads may call this at the same time.
    HeadPose operator()(const DonorShape& shape) const;

    /// Where a vertex of the skin would be if it only went with the jaw or the skull.
    Vec3 on_bone(std::uint32_t vertex, const Mat4& jaw) const;

    const JawMotion& jaw() const { return jaw_; }
    const Lining& lining() const { return lining_; }

private:
    HeadPose carried(const DonorShape& shape) const;
    void find_jaw_shares(const DonorShape& jaw_open);

    const Pairing* pairing_;
    JawMotion jaw_;
    Lining lining_;
    SmoothField fill_, facets_;
    std::vector<float> jaw_shares_;
};

} // namespace morphkit
