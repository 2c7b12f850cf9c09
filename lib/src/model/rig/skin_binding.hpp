#pragma once

#include "morphkit/asset.hpp"

namespace morphkit {

/// Makes `skin` the node's, shared with an equal one if the asset has it. A last joint of `none` becomes a
/// new child of the node, for the vertices that no bone moves.
void bind_skin(Asset& asset, int node, Skin skin);

/// glTF wants the joints of a skin under one root. If some are not, the first scene gets a single root.
void give_skins_a_common_root(Asset& asset);

} // namespace morphkit
