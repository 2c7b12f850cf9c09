#pragma once

#include <string>

namespace morphkit {

/// The page docs/visemes.md: the default recipes, the sounds of each viseme, and MetaHuman's controls.
std::string visemes_markdown();

} // namespace morphkit
