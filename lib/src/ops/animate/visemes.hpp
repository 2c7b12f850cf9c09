#pragma once

#include "io/takes/read_take.hpp"
#include "model/names/viseme_recipe.hpp"

namespace morphkit {

/// Viseme curves for a timed list. Each viseme lasts until the next. Lips stay shut for a moment on p, b and
/// m, and rounding starts before its sound. Throws `Error` for a name that is no Oculus viseme.
Take take_from_cues(std::span<const VisemeCue> cues, const Limits& limits = {});

/// Adds to the ARKit curves what the take's viseme curves stand for.
void add_arkit_from_visemes(Take& take, const VisemeRecipe& recipe = default_viseme_recipe());

/// Adds the viseme curves whose mix is nearest to the ARKit curves.
void add_visemes_from_arkit(Take& take);

} // namespace morphkit
