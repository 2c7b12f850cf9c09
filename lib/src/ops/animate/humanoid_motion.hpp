#pragma once

#include "model/skeleton/humanoid.hpp"
#include "morphkit/animate.hpp"

// Motion between two humanoids of any proportions and joint axes, as VRM Animation defines it: each bone
// turns from the T-pose as the other's does, and the hips travel in proportion to their height.
namespace morphkit {

/// A skeleton, and how it stands in the T-pose.
struct HumanoidRig {
    Asset nodes; ///< Nothing else of the asset.
    Humanoid humanoid;
    Mat4 facing;              ///< Turns it to face +Z.
    std::vector<Mat4> t_pose; ///< World matrices, with `facing` applied.
};

/// A VRM's own humanoid, or else as much of one as is found.
HumanoidRig humanoid_rig(const Asset& asset);

/// For a skeleton that rests in the T-pose, and faces +Z.
HumanoidRig humanoid_rig(std::vector<Node> nodes, Humanoid humanoid);

/// Channels for the bones of `to`. Those that `motion` leaves alone stay at rest.
std::vector<Channel> carried_motion(const HumanoidRig& from, std::span<const Channel> motion,
                                    const HumanoidRig& to);

/// Says in a take's skeleton which bone a node is, so that its motion suits any humanoid.
void mark_human_bone(Node& node, const std::string& bone);

/// Empty unless the take's skeleton is marked.
Humanoid marked_humanoid(const Take& take);

} // namespace morphkit
