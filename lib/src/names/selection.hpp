#pragma once

#include "names/spelling.hpp"

namespace morphkit {

/// Whether a word that a user gave chooses a shape. It is a glob over the delivered or the standard name, or
/// one of `selection_groups`. `meaning` is null for a shape outside the standard.
bool selects(std::string_view word, std::string_view name, const StandardShape* meaning);

/// "arkit52", "speech", and the regions such as "eyes" and "visemes".
std::vector<std::string> selection_groups();

} // namespace morphkit
