#pragma once

#include "model/hybrid/pose_mixer.hpp"
#include "model/rig/flat_rig.hpp"

namespace morphkit::bones {

/// Lets whatever animates shapes animate a rig whose shapes are on joints.
class Driver {
public:
    /// Absent for a rig without shape poses.
    static std::optional<Driver> of(const Asset& jointed);

    /// The rig with its poses as shapes again, and no clips.
    const Asset& shaped() const { return shaped_; }
    const FlatRig& shaped_rig() const { return rig_; }

    /// The jointed rig's form of a clip of `shaped()`. Throws `Error` if it is named as a pose is.
    Clip on_joints(const Clip& clip, double tolerance_m) const;

    /// The same for the weights of a pose of `shaped()`.
    Pose on_joints(const Pose& pose) const;

private:
    Asset jointed_, shaped_;
    std::vector<ShapePose> poses_;
    FlatRig rig_;
    std::vector<int> shapes_; ///< For each pose, its index in `rig_`.
};

} // namespace morphkit::bones
