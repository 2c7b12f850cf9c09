#pragma once

#include "morphkit/asset.hpp"

namespace morphkit::sample {

/// Gives the generated head's skin, lips and hair base colour textures in place of their flat colours.
void add_textures(Asset& head);

} // namespace morphkit::sample
