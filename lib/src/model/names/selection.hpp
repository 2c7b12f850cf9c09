#pragma once

#include "model/names/spelling.hpp"

namespace morphkit {

/// Whether a word that a user gave chooses a shape. It is a glob over the delivered or the standard name, or
/// one of `selection_groups`. `meaning` is null for a shape outside the standard.
bool selects(std::string_view word, std::string_view name, const StandardShape* meaning);

/// For a shape that goes by its standard name if it has one. No words choose every shape.
bool is_chosen(std::string_view name, std::span<const std::string> words);

/// "arkit52", "speech", and the regions such as "eyes" and "visemes".
std::vector<std::string> selection_groups();

} // namespace morphkit
