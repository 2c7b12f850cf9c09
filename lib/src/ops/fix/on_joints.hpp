#pragma once

#include "morphkit/fix.hpp"

namespace morphkit {

/// `fix` for a rig from `bones`, which `shaped` shows with its poses as shapes. Only names are repaired,
/// since a change to what a shape does would need a new fit of the joints.
Fixed fix_on_joints(Asset asset, const Asset& shaped, const FixOptions& options);

} // namespace morphkit
