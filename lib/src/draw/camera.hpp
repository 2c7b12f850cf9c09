#pragma once

#include "model/rig/flat_rig.hpp"
#include "morphkit/picture.hpp"

namespace morphkit {

inline constexpr double three_quarter_deg = 35;

/// The part of the world that a square picture shows.
struct Framing {
    Vec3 centre;
    float extent = 1; ///< The length of the picture's side.
    Vec3 up{0, 1, 0};
    Vec3 forward{0, 0, 1}; ///< Where the face looks.
};

/// Frames the place where most shapes act, so that a whole body gives its face. With no motion, frames all.
Framing frame_motion(const FlatRig& rig);

/// Orthographic, so that lengths compare across a picture. The axes are of unit length.
struct Camera {
    Vec3 centre;
    float extent = 1;
    Vec3 right{1, 0, 0};
    Vec3 up{0, 1, 0};
    Vec3 toward_viewer{0, 0, 1};

    /// The column, row and depth of a place, in a picture of `side` samples.
    Vec3 project(Vec3 place, float side) const {
        const Vec3 arm = (place - centre) * (side / extent);
        return {side / 2 + dot(arm, right), side / 2 - dot(arm, up), dot(arm, toward_viewer)};
    }
};

/// The framing as seen from further round toward the character's left.
Framing turned_by(Framing framing, double degrees);

/// The side and three-quarter views show the character's left.
Camera camera_for(const Framing& framing, View view);

} // namespace morphkit
