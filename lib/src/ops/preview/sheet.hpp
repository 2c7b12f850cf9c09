#pragma once

#include <span>

#include "face/portrait.hpp"
#include "io/images/png.hpp"
#include "model/rig/difference.hpp"
#include "ops/preview/tiles.hpp"

// Labelled pictures in rows. Each throws `Error` if the sheet would be too large to open.
namespace morphkit {

class Wrinkles;

struct SheetOptions {
    View view = View::front;
    std::uint32_t tile_px = 256;
    bool shows_heat = false; ///< Colours each picture by how far its vertices moved.
    const Wrinkles* wrinkles = nullptr;
};

/// `options`, with the default size for that many pictures.
SheetOptions sheet_options(const PictureOptions& options, std::size_t picture_count);

Picture picture_of(const Bitmap& sheet);

Bitmap draw_sheet(const Asset& asset, const Portrait& portrait, std::span<const Tile> tiles,
                  const SheetOptions& options);

/// The neutral and the most changed shapes, a row each: before, after, and the distance as heat.
Bitmap draw_difference(const Portrait& before, const Portrait& after, const Difference& difference,
                       double tolerance_mm, const SheetOptions& options);

} // namespace morphkit
