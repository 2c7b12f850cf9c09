#pragma once

#include "face/measure/gaps.hpp"

namespace morphkit {

/// Measures how far teeth come through the lips in any pose of one rig.
class TeethGauge {
public:
    TeethGauge(const FlatRig& rig, const Anatomy& anatomy);

    bool has_teeth() const { return !teeth_.empty(); }

    /// The tooth that stands furthest out in front of the skin. The rims, which teeth may bite, are left out.
    Gap through_lips(std::span<const Vec3> posed) const;

private:
    FaceFrame frame_;
    std::vector<std::uint32_t> teeth_;
    std::vector<std::uint32_t> lips_;
    std::vector<bool> is_rim_;
};

} // namespace morphkit
