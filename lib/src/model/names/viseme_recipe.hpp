#pragma once

#include "morphkit/names.hpp"

namespace morphkit {

/// It has no globs.
const VisemeRecipe& default_viseme_recipe();

} // namespace morphkit
