#pragma once

#include "morphkit/asset.hpp"

namespace morphkit {

/// A joint that two rigs do not have alike. Joints are known by their names.
struct JointChange {
    enum class Kind { removed, added, reparented, moved };
    Kind kind = Kind::moved;
    std::string name;
    std::string old_parent, new_parent;
    double shift_mm = 0, turn_deg = 0; ///< At rest, in world space.
};

/// A joint has moved if it is off by more than either tolerance. One that is still there as a plain node is
/// not removed.
std::vector<JointChange> skeleton_changes(const Asset& before, const Asset& after, double tolerance_mm,
                                          double tolerance_deg);

/// Such as "is under Neck, not Head".
std::string change_text(const JointChange& change);

} // namespace morphkit
