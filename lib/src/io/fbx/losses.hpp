#pragma once

#include <vector>

#include "io/fbx/document.hpp"

namespace morphkit::fbx {

/// Adds a note for each kind of object or animation in the file that the asset has no place for.
void note_losses(const Document& document, std::vector<Note>& notes);

} // namespace morphkit::fbx
