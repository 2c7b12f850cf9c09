#pragma once

#include "morphkit/asset.hpp"

namespace morphkit::gltf {

/// Turns the KHR_animation_pointer channels that drive a node's transform or its weights into core channels,
/// which every command and loader plays. Throws `Error` for one that does not fit what it points to.
void resolve_node_pointers(Asset& asset);

} // namespace morphkit::gltf
