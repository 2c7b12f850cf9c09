#pragma once

#include <span>

#include "formats/images/png.hpp"
#include "render/camera.hpp"
#include "render/paint.hpp"
#include "report/tiles.hpp"

namespace morphkit {

/// Labelled pictures of poses, in rows. Throws `Error` if the sheet would be too large to open.
Bitmap draw_sheet(const FlatRig& rig, std::span<const Tile> tiles, const Paint& paint, const Camera& camera,
                  std::uint32_t tile_px);

} // namespace morphkit
