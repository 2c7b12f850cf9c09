#pragma once

#include <array>

#include "draw/paint.hpp"
#include "face/anatomy.hpp"
#include "model/rig/flat_rig.hpp"

namespace morphkit {

/// A face as the landmark model sees it in pictures of a head. The model is sure of itself on cartoons, where
/// it is often wrong, so this only proposes.
struct Sighting {
    Placement placement;
    std::array<Edges, 3> openings; ///< The left eye, the right eye and the mouth, in face space.
    /// The share of the landmarks under which the surface lies at the depth that the model expects.
    float agreement = 0;
    /// How far the eyes' and mouth's landmarks move from one picture to another, in eye distances.
    float scatter = 0;

    /// Whether its outlines are firm enough to cut along.
    bool is_steady() const;
    /// Whether it is steady, and the surface bears the model out.
    bool is_sure() const;
};

/// Looks at each proposed place, and searches all of the rig if none holds a sure face. Absent if no face is
/// seen, or the build has no model.
std::optional<Sighting> sight_face(const FlatRig& rig, const Paint& paint,
                                   std::span<const Placement> proposals);

} // namespace morphkit
