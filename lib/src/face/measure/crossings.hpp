#pragma once

#include "face/measure/gaps.hpp"

// Skin that passes through skin. Lengths are in eye distances.
namespace morphkit {

/// How far the lower lip's edge has risen over the upper's, across the middle of the mouth.
Gap lip_crossing(const FlatRig& rig, const Anatomy& anatomy, const Shape& deltas);

/// Finds skin that a shape turns inside out.
class FoldGauge {
public:
    FoldGauge(const FlatRig& rig, const Anatomy& anatomy);

    /// The side of a square as large as what faced the viewer at rest, and now faces away.
    Gap widest_fold(const Shape& deltas) const;

private:
    const FlatRig* rig_;
    FaceFrame frame_;
    std::vector<std::uint32_t> watched_; ///< Triangles that show at rest, away from the lids and lips.
};

} // namespace morphkit
