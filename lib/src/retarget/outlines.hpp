#pragma once

#include "retarget/traced_face.hpp"

// The stages of `measure_face`. `skin` is a tree of the face's skin.
namespace morphkit {

Eyeball find_eyeball(const TracedFace& face, Vec3 eye);

/// These are empty if the skin has no opening there.
std::vector<Contact> trace_lids(const TracedFace& face, const TriangleTree& skin, const Eyeball& ball,
                                Vec3 eye);
std::vector<Contact> trace_lips(const TracedFace& face, const TriangleTree& skin, float mouth_y);

/// Two arcs on the skin, between the corners at -X and +X and through the middles of the two edges.
std::vector<Contact> draw_outline(const TriangleTree& skin, Vec3 first, Vec3 last, Vec3 upper, Vec3 lower);

} // namespace morphkit
