#pragma once

#include "io/materials/materials.hpp"

namespace morphkit::obj {

/// What a material that no library defines looks like.
SourceMaterial plain_material(std::string_view name);

/// The materials of an MTL file, with the physically based statements that Blender writes.
std::vector<SourceMaterial> parse_mtl(std::string_view text);

} // namespace morphkit::obj
