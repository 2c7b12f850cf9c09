#pragma once

#include <optional>
#include <string>
#include <vector>

#include "morphkit/asset.hpp"
#include "morphkit/hints.hpp"

namespace morphkit {

enum class TextureFormat {
    if_needed, ///< `keep`, but `automatic` where `CompressOptions::max_size_bytes` is otherwise missed.
    keep,
    automatic, ///< The smallest of those that the engine reads, KTX2 aside.
    webp,
    jpeg, ///< PNG where alpha is in use.
    png,
    ktx2, ///< Needs the program `basisu` on the PATH.
};

struct TextureOptions {
    TextureFormat format = TextureFormat::if_needed;
    std::uint32_t max_size = 0; ///< Texels on the longer side. Zero for no limit.
    /// Both hold for each material: over the texels that it uses, and again with its triangles counting
    /// equally. The worst blocks of the face's colour, in close-up and in poses, are held 1 dB higher.
    double min_psnr_db = 36;
    double max_normal_error_deg = 2.5; ///< Root mean square.
    double scale = 1;                  ///< Of each image's sides, up to 1. It applies after `max_size`.
};

struct ImageState {
    std::string mime_type; ///< Empty for an image that is gone.
    std::uint64_t bytes = 0;
    std::uint32_t width = 0, height = 0;
    std::uint64_t gpu_bytes = 0; ///< With mipmaps.
};

struct ImageReport {
    std::string name;
    ImageState before, after;
    std::string remark; ///< Why it is gone, or was left as it is.
    /// The worst among its uses, against the input at its own size. Absent if nothing of that kind changed.
    std::optional<double> psnr_db, normal_error_deg;
    std::optional<double> face_psnr_db; ///< In the worst blocks of the face.
};

/// Stores each image as small as the bounds allow. `engine` is one of `engine_ids()`, or empty.
/// Throws `Error` for a format that the engine does not read. The default options change nothing.
///
///     compress_textures(rig, {.format = TextureFormat::automatic, .max_size = 1024}, "three");
std::vector<ImageReport> compress_textures(Asset& asset, const TextureOptions& options,
                                           const std::string& engine = {}, const FaceHints& hints = {});

struct TextureSaving {
    std::uint64_t bytes = 0;
    std::uint64_t untried_images = 0; ///< Those left out to save time.
};

/// What `TextureFormat::automatic` would save, judged quickly from samples.
///
///     const std::uint64_t bytes = estimate_texture_saving(rig).bytes;
TextureSaving estimate_texture_saving(const Asset& asset, const std::string& engine = {});

} // namespace morphkit
