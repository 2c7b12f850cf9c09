#pragma once

#include "io/gltf/document.hpp"
#include "io/gltf/draco_codec.hpp"

namespace morphkit::gltf {

/// A primitive's attributes and targets. `draco` is its decoded Draco stream, if it has one.
VertexSet read_vertex_set(const Document& document, const Json& primitive, const DracoMesh* draco);

} // namespace morphkit::gltf
