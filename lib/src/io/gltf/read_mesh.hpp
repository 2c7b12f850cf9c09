#pragma once

#include "io/gltf/document.hpp"

namespace morphkit::gltf {

/// Primitives that name the same accessors share a vertex set. Strips and fans become triangle lists.
Mesh read_mesh(const Document& document, const Json& mesh);

} // namespace morphkit::gltf
