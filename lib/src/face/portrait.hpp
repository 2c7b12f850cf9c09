#pragma once

#include "draw/camera.hpp"
#include "draw/paint.hpp"
#include "face/anatomy.hpp"
#include "model/names/spelling.hpp"
#include "morphkit/hints.hpp"

namespace morphkit {

/// A rig ready to be drawn: framed on its face. Teeth, tongue and eyes without a texture get colours of their
/// own.
struct Portrait {
    std::shared_ptr<const Asset> asset; ///< As `Face::asset`.
    FlatRig rig;
    std::optional<Anatomy> anatomy;
    Paint paint;
    Framing framing;
    Aliases aliases; ///< Those that it was made with.
};

/// Straight at the face. `centre` and `extent` are in face space.
Framing framing_on(const FaceFrame& frame, Vec3 centre, float extent);

/// Throws `Error` if there are no triangles.
Portrait portrait_of(const Asset& asset, const FaceHints& hints = {}, bool is_clay = false);

/// `paint` with each vertex coloured by its value: grey at zero, then blue, yellow and red at `hottest`.
Paint heat_paint(Paint paint, std::span<const float> values, float hottest);

} // namespace morphkit
