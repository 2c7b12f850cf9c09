#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/hybrid/joint_weights.hpp"
#include "model/hybrid/turns.hpp"

// Smooth skinning decomposition with rigid joints, after Le and Deng 2012. An anchor is a joint that the
// skin already has. It stands still under every shape, and a point can hand its weight only to the new
// joints below it, so whatever moves the anchor moves the point as before. Anchors are numbered first.
namespace morphkit::bones {

inline constexpr std::size_t most_influences = 8;

struct SkinPoint {
    Vec3 position;
    std::vector<Vec3> deltas;        ///< One for each shape.
    std::vector<float> emphasis;     ///< How much its error counts under each shape. Empty for 1 throughout.
    std::vector<JointWeight> shares; ///< Its weights on anchors, heaviest first.
    std::uint32_t slots = 0;         ///< The influences that those may become; at least one for each.
    std::vector<std::uint32_t> neighbours;
};

struct NewJoint {
    std::string name;
    std::uint32_t anchor = 0;
    Vec3d pivot;
    std::vector<Motion> motions; ///< One for each shape.
    /// For a joint that is given: the points that follow it alone, and whether others may follow it too.
    std::vector<std::uint32_t> rigid_points;
    bool is_shared = true;
};

struct SkinProblem {
    std::size_t shape_count = 0;
    std::size_t anchor_count = 0;
    std::vector<SkinPoint> points;
    std::vector<NewJoint> given; ///< Their motions stay as they are.
};

struct SkinSolution {
    std::vector<NewJoint> joints;                  ///< The given ones first.
    std::vector<std::vector<JointWeight>> weights; ///< For each point, in place of its shares.
};

/// Adds up to `count` joints to the given ones: fewer if that many leave nothing to gain.
SkinSolution decompose_skin(const SkinProblem& problem, std::size_t count);

} // namespace morphkit::bones
