#pragma once

#include <string>
#include <vector>

#include "face/anatomy.hpp"
#include "face/face_shapes.hpp"

namespace morphkit {

/// How far an anatomy can be trusted, by cues that played no part in finding it.
struct Confidence {
    float score = 0;                 ///< The share of the cues that agree with it, from 0 to 1.
    std::vector<std::string> doubts; ///< What the others say, such as "no lips part where the mouth is".
    bool is_sure = false;            ///< Whether enough agree to judge the rig by it, or to change the rig.
};

/// Holds the anatomy against the geometry, its symmetry, the skeleton and the file's axes.
Confidence confidence_in(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes,
                         const Anatomy& anatomy);

} // namespace morphkit
