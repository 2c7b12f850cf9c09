#pragma once

#include <set>

#include "model/rig/face_shapes.hpp"
#include "morphkit/take.hpp"

namespace morphkit {

/// A curve such as "Blink" or "lipSuck" stands for several standard shapes. Unless the rig has a shape of its
/// name, this adds it to their curves. The other way, it makes the curve for a rig's one blink of both eyes.
/// `used` gets the names of the curves that went into others.
void translate_compound_curves(const Asset& asset, const FaceShapes& shapes, Take& take,
                               std::set<std::string>& used);

} // namespace morphkit
