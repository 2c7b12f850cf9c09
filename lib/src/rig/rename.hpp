#pragma once

#include <map>
#include <string>

#include "morphkit/asset.hpp"

namespace morphkit {

/// Its in-betweens, which are called "name@place", follow.
void rename_target(Mesh& mesh, int target, const std::string& name);

/// Gives each shape that is one of the 52 under another spelling Apple's name for it. Halves and per-part
/// shapes on one mesh are summed. Returns the new name for each old one that changed.
std::map<std::string, std::string> rename_to_arkit(Asset& asset);

} // namespace morphkit
