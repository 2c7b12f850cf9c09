#include "report/sheet.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "render/label.hpp"
#include "render/renderer.hpp"

namespace morphkit {
namespace {

constexpr std::uint32_t gutter_px = 4;
/// Many viewers refuse a longer side.
constexpr std::uint64_t longest_side_px = 16384;
constexpr std::array<std::uint8_t, 3> ink{30, 32, 38};

void paste(const Bitmap& picture, std::size_t left, std::size_t top, Bitmap& sheet) {
    for (std::size_t row = 0; row < picture.height; ++row)
        std::copy_n(&picture.rgba[4 * row * picture.width], 4 * picture.width,
                    &sheet.rgba[4 * ((top + row) * sheet.width + left)]);
}

} // namespace

Bitmap draw_sheet(const FlatRig& rig, std::span<const Tile> tiles, const Paint& paint, const Camera& camera,
                  std::uint32_t tile_px) {
    // A little wider than tall, as screens are.
    const auto wide = static_cast<std::size_t>(std::ceil(std::sqrt(1.1 * static_cast<double>(tiles.size()))));
    const std::size_t columns = std::max<std::size_t>(1, tiles.size() <= 4 ? tiles.size() : wide);
    const std::size_t rows = (tiles.size() + columns - 1) / columns;
    const std::uint32_t label_px = std::clamp(tile_px / 9, 18U, 36U);
    const std::size_t cell_width = tile_px + gutter_px, cell_height = tile_px + label_px;
    const std::size_t width = columns * cell_width + gutter_px, height = rows * cell_height + gutter_px;
    if (std::max(width, height) > longest_side_px)
        fail("a sheet of {} by {} pixels is over the limit of {} a side; choose fewer shapes or a smaller "
             "size",
             width, height, longest_side_px);

    Bitmap sheet{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
                 Bytes(4 * width * height, 255)};
    const Renderer renderer(rig);
    parallel_for(tiles.size(), [&](std::size_t i) {
        const auto left = static_cast<std::uint32_t>(gutter_px + i % columns * cell_width);
        const auto top = static_cast<std::uint32_t>(gutter_px + i / columns * cell_height);
        paste(renderer.draw(morphed_positions(rig, tiles[i].weights), paint, camera, tile_px), left, top,
              sheet);
        draw_label(sheet, {left, top + tile_px, tile_px, label_px}, tiles[i].label, ink);
    });
    return sheet;
}

} // namespace morphkit
