#pragma once

#include "face/anatomy.hpp"
#include "model/rig/face_shapes.hpp"

// What each of the 52 shapes should do, and what one does.
namespace morphkit {

/// For a shape's left side or half, in face space, but with heights in units of the mouth's distance below
/// the eyes, so that long and short faces read alike.
struct Expectation {
    std::string_view stem;
    std::string_view action; ///< "raise the inner brows"
    Vec3 centre;             ///< Of the region that must move.
    float radius;
    Vec3 direction;
    float least_cosine;      ///< Lower where riggers disagree on the direction.
    float lowest, highest;   ///< Nothing beyond these heights should move.
    bool is_squeeze = false; ///< +Y means toward the middle of the eye, from above and from below.
};

/// A viseme has a region but no direction.
const Expectation& expectation_of(const StandardShape& shape);

/// A place in the space of `Expectation`. A right shape and the right half of a central one are mirrored.
Vec3 as_expected_for(const StandardShape& shape, const Anatomy& anatomy, Vec3 face_point);

/// The middle of the region where the shape should act, in face space.
Vec3 expected_place(const StandardShape& shape, const Anatomy& anatomy);

/// What a shape does to the skin, or to the eyeball or tongue if that is what it is for. In eye distances.
struct Action {
    float peak = 0;     ///< Anywhere on that tissue.
    float own_peak = 0; ///< In the region that should move.
    Vec3 direction;     ///< The mean there, mirrored as places are. Shorter than 1 if the motion disagrees.
    float side = 0;     ///< The X of the middle of the motion, not mirrored.
    std::uint32_t peak_vertex = 0;
};

/// `areas` are the `vertex_areas` of the rig.
Action action_of(const FlatRig& rig, const Anatomy& anatomy, std::span<const Vec3> areas,
                 const FaceShape& shape);

bool is_gaze(const StandardShape& shape);

} // namespace morphkit
