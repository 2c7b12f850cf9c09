#pragma once

#include <vector>

#include "io/fbx/document.hpp"

namespace morphkit::fbx {

/// Not those that Maya and 3ds Max add by themselves.
bool is_user_property(const Record& property);

/// Lists in the asset's source what plays the same without its own form, but would be missed in an FBX file.
void record_folded(const Document& document, bool links_textures, Asset& asset);

/// Adds a note for each kind of object or animation in the file that the asset has no place for.
void note_losses(const Document& document, std::vector<Note>& notes);

} // namespace morphkit::fbx
