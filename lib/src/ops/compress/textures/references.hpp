#pragma once

#include "ops/compress/textures/readings.hpp"

// Edits to how materials and textures refer to images.
namespace morphkit {

/// For each image, whether some texture offers it beside another, as a fallback or as the first choice.
std::vector<bool> images_with_alternatives(const Asset& asset);

/// Makes the textures of image `from` show image `to`.
void redirect_image(Asset& asset, int from, int to);

/// If each use sees one colour, and a factor can say the same, returns those colours. Else it is empty.
std::vector<std::array<float, 4>> flat_colours(const Bitmap& bitmap, std::span<const TextureUse> uses,
                                               std::span<const Reading> readings);

/// Multiplies the colour into the material's factors, and empties the slot.
void replace_by_factor(Asset& asset, const TextureUse& use, std::array<float, 4> colour);

/// Removes the images, and their textures, which no material may still use.
void remove_images(Asset& asset, const std::vector<bool>& is_removed);

/// Has each texture name its image under the extension that the image's format needs, and declares those.
void declare_image_formats(Asset& asset);

} // namespace morphkit
