#pragma once

#include "morphkit/textures.hpp"

namespace morphkit {

/// How much further than the options an image is reduced, so that the file fits.
struct TextureCut {
    double psnr_db = 0; ///< Taken off the bound. The angle for normals grows in step.
    int halvings = 0;
};

/// As `compress_textures`, with one cut for the images on what shapes move and one for the others.
std::vector<ImageReport> cut_textures(Asset& asset, const TextureOptions& options, const std::string& engine,
                                      const FaceHints& hints, TextureCut of_face, TextureCut of_others);

/// What `automatic` comes to: itself, or `jpeg` without WebP. Throws `Error` for a format that the engine
/// lacks.
TextureFormat format_for(TextureFormat format, const std::string& engine);

} // namespace morphkit
