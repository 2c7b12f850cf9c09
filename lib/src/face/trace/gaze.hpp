#pragma once

#include <algorithm>

#include "face/anatomy.hpp"
#include "model/rig/face_shapes.hpp"

namespace morphkit {

/// Whether the eyeLook shapes turn this eye's ball, and not only its lids.
inline bool do_shapes_turn(const FaceShapes& shapes, const Anatomy& anatomy, std::size_t eye) {
    constexpr float least_travel = 0.02F; // In eye distances. A real turn is five times that.
    const FaceShape& look = shapes[eye == 0 ? "eyeLookOutLeft" : "eyeLookOutRight"];
    return std::ranges::any_of(anatomy.eyes[eye].ball, [&](std::uint32_t v) {
        return length(delta_at(look.deltas, v)) > least_travel * anatomy.frame.eye_distance;
    });
}

} // namespace morphkit
