#pragma once

#include "face/anatomy.hpp"
#include "model/rig/flat_rig.hpp"

namespace morphkit {

/// For each vertex of the face, the matching place on its other side. The mesh need not be symmetric.
class Mirror {
public:
    /// Places are matched under `parting`, a symmetric shape that opens the mouth, so that an upper lip
    /// never takes a lower lip's place.
    Mirror(const FlatRig& rig, const Anatomy& anatomy, const Shape& parting);

    /// The position deltas of the same shape for the other side.
    Shape operator()(const Shape& shape) const;

private:
    Vec3 left_;
    std::vector<std::pair<std::uint32_t, SurfacePoint>> opposites_;
};

} // namespace morphkit
