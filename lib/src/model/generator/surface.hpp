#pragma once

#include "model/generator/part.hpp"

// The skin before it has openings. A place on it is a bearing, in degrees from the front toward the
// character's left, and a level, which on the face is the height.
namespace morphkit::sample {

inline constexpr double lowest_level = -215;
inline constexpr double crown_level = 150;

inline constexpr Vec3d left_eye{31.5, 0, 64};
inline constexpr double eye_radius = 15;
inline constexpr double mouth_half_width = 25;

/// The height at which the lips meet.
double parting_y(double x);

Vertex skin_at(double bearing_deg, double level);

/// The skin that is seen from the front at a point.
Vertex face_at(double x, double y);

/// Sets how a vertex on one side of the lips' parting follows the jaw.
void bind_to_jaw(Vertex& vertex, bool is_below);

} // namespace morphkit::sample
