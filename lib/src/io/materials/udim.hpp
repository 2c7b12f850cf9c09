#pragma once

#include "io/materials/materials.hpp"
#include "io/materials/texture_files.hpp"

namespace morphkit {

/// glTF has one image to a slot. So a material whose textures are UDIM tiles, named with "<UDIM>" or after
/// tile 1001, becomes one material for each tile that its triangles use, and the triangles are shared out
/// among them.
void split_udim_tiles(std::vector<SourceMaterial>& materials, TextureFiles& files, Loaded& loaded);

} // namespace morphkit
