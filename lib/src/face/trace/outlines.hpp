#pragma once

#include <vector>

#include "face/face_mesh.hpp"
#include "face/measure/front_view.hpp"

namespace morphkit {

/// The edges of an opening, in `Outline::columns` from corner to corner. Empty if the skin has none there.
std::vector<Contact> trace_lids(const FaceMesh& mesh, const FrontView& skin, const Eye& eye);
std::vector<Contact> trace_lips(const FaceMesh& mesh, const FrontView& skin, const Anatomy& anatomy);

/// Two arcs on the skin, between the corners at -X and +X and through the middles of the two edges.
std::vector<Contact> draw_outline(const FrontView& skin, Vec3 first, Vec3 last, Vec3 upper, Vec3 lower);

/// The place on the skin at (x, y), or between the skin above and below if there is a hole.
std::optional<Vec3> across_opening(const FrontView& skin, float x, float y);

} // namespace morphkit
