#pragma once

#include "io/materials/materials.hpp"

namespace morphkit {

/// Makes each material opaque, masked or blended, by the alpha of the texels that its triangles use.
/// `sources` has an entry for each. Unless `may_decode`, it goes by the images' headers.
void choose_alpha_modes(std::span<const SourceMaterial> sources, bool may_decode, Loaded& loaded);

void set_alpha_mode(Material& material, AlphaMode mode);

} // namespace morphkit
