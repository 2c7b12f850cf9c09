#pragma once

#include "morphkit/fix.hpp"

namespace morphkit {

/// `fix` for a rig from `bones`. Only names are repaired,
/// since a change to what a shape does would need a new fit of the joints.
Fixed fix_on_joints(Asset asset, const FixOptions& options);

} // namespace morphkit
