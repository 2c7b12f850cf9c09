#pragma once

#include "base/geometry/bounds.hpp"

// Lengths are in eye distances and places in face space, here and in all of face/ and ops/.
// Unless a bound says otherwise, it was set so that it holds on the corpus: realistic heads of nine makers,
// anime heads, and cartoons with a muzzle.
namespace morphkit {

/// The distance between an adult's eyes. Life-size rigs measure 61 to 69 mm.
inline constexpr double life_size_mm = 64;

/// On a usual face. Anime faces have the mouth 0.5 below the eyes, and a muzzle has it 1 before them.
inline constexpr float mouth_below_eyes = 1.12F, mouth_before_eyes = 0.25F;

/// Keeps a ray off the midline, where it could slip between the halves of a mirrored mesh.
inline constexpr float off_midline = 0.001F;

/// From the shoulders up.
inline constexpr Bounds head_region{{-2.5F, -4, -4}, {2.5F, 3, 4}};

/// Where a human jaw has its hinge: just before the ears.
inline constexpr Vec3 jaw_hinge{0, -0.4F, -1.3F};

/// From the height of the chin.
inline constexpr float top_of_neck = -0.4F, foot_of_neck = -1.1F;

/// What shows this far behind the skin above and below it is seen through an opening.
inline constexpr float recess_depth = 0.11F;

/// Along the skin, from where a lip last shows to where the lining of the mouth begins.
inline constexpr float lip_thickness = 0.12F;

/// The skin this near to the chin, and this far below the lips, lies tight on the jawbone.
inline constexpr float chin_radius = 0.5F, chin_below_lips = 0.2F;

} // namespace morphkit
