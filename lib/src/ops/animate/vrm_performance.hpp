#pragma once

#include "model/names/spelling.hpp"
#include "model/rig/take.hpp"
#include "model/vrm/avatar.hpp"

// What a take asks of a VRM's expressions, and what its apps make of that.
namespace morphkit {

/// Degrees toward the avatar's left and downward, one for each of a take's times. Empty if there is none.
struct Gaze {
    std::vector<float> yaw, pitch;
};

/// For each expression, the name of the take's curve that sets it, or an empty one. A curve goes to the
/// expression of its name, or else to the one that means the same shape.
std::vector<std::string> curves_of_expressions(const VrmAvatar& avatar, const Take& take,
                                               const Aliases& aliases);

/// Gives the take the curves of the look presets that it lacks, as the avatar's range maps make them.
void add_look_presets(const LookAt& look_at, const Gaze& gaze, Take& take);

/// The take with each expression's curve as an app applies it: from 0 to 1, binary where it is so, and under
/// the overrides of the others. It gains a key on each side of every jump.
Take as_apps_play(const VrmAvatar& avatar, std::span<const std::string> curves, const Take& take);

} // namespace morphkit
