#pragma once

#include <optional>

#include "rig/take.hpp"

namespace morphkit {

/// Adds `weight` times one curve, or one half of it, to another.
struct MappingRule {
    enum class Half { both, positive, negative }; ///< The negative half is counted upward.
    std::string from;
    std::string to;
    float weight = 1;
    Half half = Half::both;
};

using Span = std::pair<double, double>; ///< From and to, in seconds.

/// In the order in which they are made. Globs match a curve's standard name.
struct TakeEdits {
    std::vector<MappingRule> mapping;
    bool mirror = false;
    std::vector<std::string>
        swaps;                   ///< Pairs whose sides change places, by a name without its side, or a glob.
    std::optional<Span> neutral; ///< While the performer is at rest. Each shape's mean there becomes zero.
    std::vector<std::pair<std::string, float>> gains;
    double smoothing_s = 0;
    std::optional<Span> trim;
    std::vector<std::string> only; ///< "speech", "eyes", "brows", "head" or globs.
};

/// Gives curves their standard names, where they have one, and makes the edits.
/// Throws `Error` for an edit that matches nothing.
Take edited(Take take, const TakeEdits& edits);

/// The first take with the curves of the later ones in place of its own, over the longest's length.
Take layered(const std::vector<Take>& takes);

/// Whether the name is one of the nine such as "HeadYaw" and "LeftEyeRoll", which hold radians.
bool is_rotation_curve(std::string_view name);

/// Reverses yaw and roll and exchanges the eyes, as a mirror does.
void mirror_rotations(Take& take);

} // namespace morphkit
