#pragma once

#include "face/anatomy.hpp"
#include "model/rig/face_shapes.hpp"

namespace morphkit {

/// Where a face is held to be, by its motion, its relief, its eyeballs, a picture of it or the user's word.
struct Proposal {
    enum class Support {
        weak,  ///< Most such proposals are wrong.
        broad, ///< Many shapes, or a close likeness, speak for it.
        firm,  ///< The user gave it, or the landmark model and the surface agree on it.
    };
    Placement placement;
    Support support = Support::weak;
    /// They stand in for lids and lips that cannot be traced, and veto any found elsewhere.
    std::map<std::string, Vec3> marks;
    std::array<Edges, 3> seen; ///< As `Outline::seen`.
};

/// How far an anatomy can be trusted, by cues that played no part in proposing it.
struct Confidence {
    int openings = 0;                ///< How many of the two eyes and the mouth open.
    std::vector<std::string> doubts; ///< The cues that disagree, such as "no lips part where the mouth is".
    bool is_sure = false;            ///< Whether enough agree to judge the rig by it, or to change the rig.
    /// Two blinks and all visemes act where a face has them, but on flat marks, as on a robot's screen.
    bool is_drawn_on = false;
};

/// Holds the anatomy against the geometry, its symmetry, the skeleton and the file's axes.
Confidence confidence_in(const Asset& asset, const FlatRig& rig, const Anatomy& anatomy,
                         Proposal::Support support);

} // namespace morphkit
