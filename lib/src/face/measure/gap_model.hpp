#pragma once

#include "face/anatomy.hpp"
#include "model/rig/face_shapes.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/take.hpp"

namespace morphkit {

/// The mean height between the middle of two lips or lids, in eye distances. It is linear in the weights, and
/// below zero where they overlap.
struct GapModel {
    float at_rest = 0;
    std::map<std::string, float> openings; ///< For each standard shape that changes it.

    /// In each frame.
    std::vector<float> gaps(const Take& take) const;
};

GapModel lip_model(const FlatRig& rig, const Anatomy& anatomy, const FaceShapes& shapes);
GapModel lid_model(const FlatRig& rig, const Anatomy& anatomy, const FaceShapes& shapes, const Eye& eye);

/// How far the lower lip lies under the edge of the upper front teeth. Absent if there are none.
std::optional<GapModel> lip_to_teeth_model(const FlatRig& rig, const Anatomy& anatomy,
                                           const FaceShapes& shapes);

/// The frames of the attempts to close: quick dips, by `least_dip` from both sides, to `nearly_shut` or less.
std::vector<std::size_t> find_dips(std::span<const double> times, std::span<const float> gaps,
                                   float nearly_shut, float least_dip);

/// Those of the lips in speech.
std::vector<std::size_t> find_lip_closures(std::span<const double> times, std::span<const float> gaps);

/// The rig's positions in one frame.
std::vector<Vec3> posed_at(const FlatRig& rig, const FaceShapes& shapes, const Take& take, std::size_t frame);

} // namespace morphkit
