#pragma once

#include "ops/retarget/skin_motion.hpp"

namespace morphkit {

/// Gives the head's tongue what the donor's does beyond following the jaw. The tongue may be a piece of its
/// own, or one surface with the gums or the lining of the mouth.
class Tongue {
public:
    /// The pairing must have faces. It and `jaw` must outlive this.
    Tongue(const Pairing& pairing, const JawMotion& jaw);

    /// Adds to a pose in which the tongue has gone with the jaw. `is_out` brings its tip as far past the lips
    /// as the donor's.
    void move(std::span<const Vec3> donor_deltas, bool is_out, HeadPose& pose) const;

    bool exists() const { return !points_.empty(); }

private:
    struct Point {
        std::uint32_t vertex = 0;
        SurfacePoint on_donor;
        float freedom = 1; ///< Zero where it is fast to the gums.
        float lead = 0;    ///< From zero at the root to one at the tip.
    };

    const Pairing* pairing_;
    const JawMotion* jaw_;
    std::vector<Point> points_;
    Vec3 tip_;
    std::uint32_t donor_tip_ = 0;
};

} // namespace morphkit
