#pragma once

#include "face/donor_shapes.hpp"
#include "ops/retarget/correspondence.hpp"

namespace morphkit {

/// Turns the head's jaw by the donor's angle, about a hinge of its own. Deltas that are stretched to other
/// proportions would bend it.
class JawMotion {
public:
    /// The pairing must have faces, and outlive this. `jaw_open` may be null.
    JawMotion(const Pairing& pairing, const DonorShape* jaw_open);

    /// The rigid motion of the donor's jaw, in its face space.
    Mat4 on_donor(const DonorShape& shape) const;

    /// The same for the head's.
    Mat4 on_head(const Mat4& donor_jaw) const;

    /// Mends `posed`, in which the head's vertices have the donor's deltas.
    void make_rigid(const Mat4& donor_jaw, std::vector<Vec3>& posed) const;

    /// Where a place in the donor's mouth or skull would be in the head's, each in its own face space.
    Vec3 in_head(Vec3 donor_place) const;

private:
    const Pairing* pairing_;
    Linear stretch_;
    std::vector<std::uint32_t> donor_teeth_; ///< Those that follow the jaw.
    std::vector<std::uint32_t> donor_chin_;
    std::vector<float> shares_; ///< How much of each of the head's vertices goes with the jaw.
};

} // namespace morphkit
