#pragma once

#include <map>
#include <string>

namespace morphkit {

/// For each viseme, the weights of the ARKit shapes that make it. A shape may be a glob.
using VisemeRecipe = std::map<std::string, std::map<std::string, float>>;

/// It has no globs.
const VisemeRecipe& default_viseme_recipe();

} // namespace morphkit
