#pragma once

#include "model/names/spelling.hpp"
#include "model/rig/shape_references.hpp"

namespace morphkit {

/// Its in-betweens, which are called "name@place", follow.
void rename_target(Mesh& mesh, int target, const std::string& name);

/// Renames targets on every mesh, and all that refers to them. Targets of one mesh that come to share a name
/// are summed. Where a mesh repeats an old name, only the first is renamed.
void rename_targets(Asset& asset, const NewNames& new_names);

/// Gives each shape that is one of the 52 under another spelling Apple's name for it. Halves and per-part
/// shapes on one mesh are summed. Returns the new name for each old one that changed.
NewNames rename_to_arkit(Asset& asset, const Aliases& aliases = {});

} // namespace morphkit
