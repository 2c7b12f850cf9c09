#pragma once

#include <span>

#include "io/images/png.hpp"
#include "io/materials/texture_uses.hpp"

namespace morphkit {

/// Texels side by side in one row.
struct TexelRun {
    std::uint32_t first = 0, count = 0;
    float weight = 1; ///< In a sample, how many texels each stands for.
};

/// What one material's slot takes from an image.
struct Reading {
    /// How much of each channel's error shows. Zero if it is not read.
    std::array<float, 4> gains{1, 1, 1, 1};
    bool is_normal = false;
    bool is_colour = false;         ///< In sRGB.
    bool fades_with_alpha = false;  ///< Blended: faint texels matter less.
    std::optional<int> least_shown; ///< Masked: the least alpha that is drawn.
    bool needs_exact_alpha = false; ///< Masked, at a cutoff that varies.
    std::vector<TexelRun> area;     ///< Each texel that filtering can reach.
    /// For each vertex set, as many places on each triangle, whatever its size. So a small part of an atlas,
    /// such as the teeth, is held to the bound by itself.
    std::vector<std::vector<TexelRun>> spots;
    std::vector<std::vector<TexelRun>> face_blocks; ///< From `FaceBlocks`.

    /// From 0 to 1: how well the colour of a texel with this alpha is seen.
    float visibility(std::uint8_t alpha) const;
};

/// Whether the materials and the meshes' UVs say all about how images are read. VRM, variants and pointers
/// move UVs, swap materials and change factors.
bool has_plain_materials(const Asset& asset);

/// `uses` are those of one image, here taken at this size.
std::vector<Reading> readings_of(const Asset& asset, std::span<const TextureUse> uses, std::uint32_t width,
                                 std::uint32_t height);

/// The worst over the readings.
struct TexelError {
    std::optional<double> psnr_db, normal_deg;
    std::optional<double> face_psnr_db; ///< Of the worst blocks of the face, one in a hundred aside.
    bool keeps_coverage = true;
};

TexelError texel_error(const Bitmap& source, const Bitmap& result, std::span<const Reading> readings);

/// The PSNR of one of a reading's `face_blocks`.
double block_psnr_db(const Bitmap& source, const Bitmap& result, const Reading& reading,
                     std::span<const TexelRun> block);

} // namespace morphkit
