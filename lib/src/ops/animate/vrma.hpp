#pragma once

#include "ops/animate/humanoid_motion.hpp"
#include "ops/animate/vrm_performance.hpp"

// VRM Animation: a glTF clip on stand-in nodes, which VRMC_vrm_animation gives their meanings.
namespace morphkit {

bool is_vrma(const Asset& file);

/// One for each clip, or none for any other file. Expressions become curves of their names, and the gaze
/// becomes both eyes' angles.
std::vector<Take> takes_of_vrma(const Asset& file);

/// `weights` has a curve for each expression, named by its key, and `gaze` has its times. `motion` is on the
/// avatar's nodes. Weights are thinned to `tolerance`. Fills in the report's keys and joints. Empty if
/// nothing would move.
Bytes encode_vrma(const Asset& avatar, const Take& weights, const Gaze& gaze, std::span<const Channel> motion,
                  double tolerance, AnimatedClip& report);

} // namespace morphkit
