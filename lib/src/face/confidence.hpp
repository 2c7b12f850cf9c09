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
};

Confidence confidence_in(const Anatomy& anatomy, const FlatRig& rig);

} // namespace morphkit
