#pragma once

#include "morphkit/asset.hpp"

namespace morphkit::sample {

/// Factors on the default head, which is life size. Proportions hold from about 0.85 to 1.2.
struct HeadParameters {
    double width = 1;
    double height = 1;
    double depth = 1;
    double eye_distance = 1; ///< Besides what `width` does to it. The default is 63 mm.
    double eye_size = 1;
    double nose_length = 1; ///< How far it stands out from the face.
    double mouth_width = 1;
    double jaw_width = 1;
    double resolution = 1;  ///< Edges across the skin, from 0.6 up. Heads of one resolution share a topology.
    double lower_face = 1;  ///< Its height, from the eyes down.
    double muzzle = 1;      ///< At 2 the nose and mouth stand an eye distance further out.
    double chin_travel = 1; ///< Against that of the lower lip and the teeth.
};

/// Large eyes over a short face, whose mouth opens far more than its chin drops.
inline constexpr HeadParameters anime_head{.eye_distance = 1.2,
                                           .eye_size = 1.3,
                                           .nose_length = 0.5,
                                           .mouth_width = 0.85,
                                           .jaw_width = 0.85,
                                           .lower_face = 0.7,
                                           .chin_travel = 0.45};

inline constexpr HeadParameters muzzled_head{.lower_face = 0.85, .muzzle = 1.8};

/// A skinned head with the 52 ARKit shapes, in metres, +Y up and facing +Z. Its meshes are Head, Eyes,
/// Lashes, Brows, Hair, UpperTeeth, LowerTeeth and Tongue; each has only the shapes that move it.
Asset make_head(const HeadParameters& parameters = {});

} // namespace morphkit::sample
