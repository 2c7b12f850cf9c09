#pragma once

#include "io/engines.hpp"
#include "morphkit/engines.hpp"

namespace morphkit {

/// Which engines play `file`, a .gltf or GLB that holds `asset`.
LoaderSupport loader_support(ByteView file, const Asset& asset);

/// Throws `Error` unless the engine plays it.
void require_support(const LoaderSupport& support, const Engine& engine);

} // namespace morphkit
