#pragma once

#include "io/gltf/document.hpp"

namespace morphkit::gltf {

/// Reads scenes, nodes, skins and clips into an asset that has its meshes, and checks that they fit.
void read_scene_graph(const Document& document, Asset& asset);

} // namespace morphkit::gltf
