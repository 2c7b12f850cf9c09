#include "ops/preview/sheet.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"
#include "draw/label.hpp"
#include "draw/renderer.hpp"
#include "face/wrinkles/wrinkles.hpp"
#include "model/rig/in_betweens.hpp"
#include "model/rig/point_layout.hpp"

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

struct Cell {
    Bitmap picture;
    std::string label;
};

Bitmap compose(std::size_t count, std::size_t columns, std::uint32_t tile_px,
               const std::function<Cell(std::size_t)>& draw_cell) {
    const std::size_t rows = (count + columns - 1) / columns;
    const std::uint32_t label_px = std::clamp(tile_px / 9, 18U, 36U);
    const std::size_t cell_width = tile_px + gutter_px, cell_height = tile_px + label_px;
    const std::size_t width = columns * cell_width + gutter_px, height = rows * cell_height + gutter_px;
    if (std::max(width, height) > longest_side_px)
        fail("a sheet of {} by {} pixels is over the limit of {} a side; choose fewer shapes or a smaller "
             "size",
             width, height, longest_side_px);

    Bitmap sheet{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
                 Bytes(4 * width * height, 255)};
    parallel_for(count, [&](std::size_t i) {
        const auto left = static_cast<std::uint32_t>(gutter_px + i % columns * cell_width);
        const auto top = static_cast<std::uint32_t>(gutter_px + i / columns * cell_height);
        const Cell cell = draw_cell(i);
        paste(cell.picture, left, top, sheet);
        draw_label(sheet, {left, top + tile_px, tile_px, label_px}, cell.label, ink);
    });
    return sheet;
}

/// A frame around the picture, and the rule's id in a band across its top.
void mark(Bitmap& picture, const Finding& finding) {
    using Rgb = std::array<std::uint8_t, 3>;
    const Rgb colour = finding.severity == Severity::error ? Rgb{195, 39, 31} : Rgb{190, 120, 0};
    const std::uint32_t side = picture.width, band_px = std::clamp(side / 12, 14U, 30U), frame_px = 3;
    for (std::uint32_t y = 0; y < side; ++y)
        for (std::uint32_t x = 0; x < side; ++x)
            if (y < band_px || y >= side - frame_px || x < frame_px || x >= side - frame_px)
                std::ranges::copy(colour, &picture.rgba[4 * (y * side + x)]);
    draw_label(picture, {0, 0, side, band_px}, finding.rule, {255, 255, 255});
}

std::vector<float> distances_between(std::span<const Vec3> a, std::span<const Vec3> b) {
    std::vector<float> distances(a.size());
    for (std::size_t v = 0; v < a.size(); ++v) distances[v] = length(a[v] - b[v]);
    return distances;
}

/// How far the joints have carried what the camera framed.
Vec3 drift_of(const Portrait& portrait, std::span<const Vec3> unmorphed) {
    Vec3d sum;
    double count = 0;
    for (std::size_t v = 0; v < unmorphed.size(); ++v) {
        if (length(portrait.rig.positions[v] - portrait.framing.centre) > portrait.framing.extent / 2)
            continue;
        sum += to_double(unmorphed[v] - portrait.rig.positions[v]);
        ++count;
    }
    return count > 0 ? to_float(sum / count) : Vec3{};
}

std::vector<float> weights_of_shape(const FlatRig& rig, int shape) {
    std::vector<float> weights(rig.shapes.size());
    if (shape != none) weights[shape] = 1;
    return weights;
}

/// None for clay.
std::vector<Vec3> stored_normals(const Portrait& portrait, std::span<const float> weights) {
    return portrait.paint.surfaces ? morphed_normals(portrait.rig, weights) : std::vector<Vec3>();
}

std::vector<Vec3> stored_normals(const Asset& asset, const Portrait& portrait, const Tile& tile) {
    if (!tile.pose || !portrait.paint.surfaces) return stored_normals(portrait, tile.weights);
    const FlatRig posed = flatten(asset, *tile.pose);
    return morphed_normals(posed, flat_weights(asset, posed, *tile.pose));
}

void ring_middle(Bitmap& picture) {
    constexpr std::array<std::uint8_t, 3> red{195, 39, 31};
    const double middle = picture.width / 2.0, radius = picture.width / 7.0;
    for (std::uint32_t y = 0; y < picture.height; ++y)
        for (std::uint32_t x = 0; x < picture.width; ++x) {
            const double squared = (x - middle) * (x - middle) + (y - middle) * (y - middle);
            if (squared > (radius + 2) * (radius + 2)) continue;
            const double cover = std::clamp(2 - std::abs(std::sqrt(squared) - radius), 0.0, 1.0);
            for (std::size_t k = 0; k < 3; ++k) {
                std::uint8_t& level = picture.rgba[4 * (std::size_t{y} * picture.width + x) + k];
                level = static_cast<std::uint8_t>(std::lerp(level, red[k], cover));
            }
        }
}

} // namespace

SheetOptions sheet_options(const PictureOptions& options, std::size_t picture_count) {
    constexpr std::uint32_t single_tile_px = 768;
    return {options.view,
            options.tile_px.value_or(picture_count == 1 ? single_tile_px : SheetOptions{}.tile_px)};
}

Picture picture_of(const Bitmap& sheet) {
    return {encode_png(sheet), sheet.width, sheet.height};
}

Bitmap draw_sheet(const Asset& asset, const Portrait& portrait, std::span<const Tile> tiles,
                  const SheetOptions& options) {
    const FlatRig& rig = portrait.rig;
    // A little wider than tall, as screens are.
    const auto wide = static_cast<std::size_t>(std::ceil(std::sqrt(1.1 * static_cast<double>(tiles.size()))));
    const Renderer renderer(rig);
    // A shape leaves most of the neutral's picture as it is.
    const auto is_plain = [&](const Tile& tile) {
        return !tile.pose && !tile.close_up && options.wrinkles == nullptr && !options.shows_heat;
    };
    constexpr std::ptrdiff_t fewest_to_gain = 4;
    const auto neutral =
        std::ranges::count_if(tiles, is_plain) < fewest_to_gain
            ? nullptr
            : renderer.underlay(rig.positions, portrait.paint, camera_for(portrait.framing, options.view),
                                options.tile_px, stored_normals(portrait, {}));
    return compose(
        tiles.size(), tiles.size() <= 4 ? tiles.size() : wide, options.tile_px, [&](std::size_t i) {
            const Tile& tile = tiles[i];
            const std::vector<Vec3> positions =
                tile.pose ? posed_positions(asset, rig, *tile.pose) : morphed_positions(rig, tile.weights);
            const std::vector<Vec3> unmorphed =
                tile.pose ? posed_positions(asset, rig, {tile.pose->transforms, neutral_pose(asset).weights})
                          : rig.positions;
            Camera camera = camera_for(portrait.framing, options.view);
            if (tile.pose && portrait.anatomy) camera.centre += drift_of(portrait, unmorphed);
            if (tile.close_up) camera = camera_for(*tile.close_up, options.view);
            const std::vector<Vec3> normals = stored_normals(asset, portrait, tile);
            Cell cell{{}, tile.label};
            Paint paint = portrait.paint;
            if (const Wrinkles* wrinkles = options.wrinkles)
                paint.bump = [wrinkles, relief = wrinkles->relief(positions),
                              pixel_m = camera.extent /
                                        static_cast<float>(options.tile_px)](const TrianglePoint& point) {
                    return wrinkles->slope(relief, point, pixel_m);
                };
            if (options.shows_heat) {
                const std::vector<float> travel = distances_between(positions, unmorphed);
                const float hottest = *std::ranges::max_element(travel);
                cell = {renderer.draw(positions, heat_paint(paint, travel, hottest), camera, options.tile_px,
                                      normals),
                        fmt::format("{}  {:.1f} mm", tile.label, mm_per_metre * hottest)};
            } else {
                cell.picture = renderer.draw(positions, paint, camera, options.tile_px, normals,
                                             is_plain(tile) ? neutral.get() : nullptr);
            }
            if (tile.close_up) ring_middle(cell.picture);
            if (tile.finding) mark(cell.picture, *tile.finding);
            return cell;
        });
}

Bitmap draw_difference(const Portrait& before, const Portrait& after, const Difference& difference,
                       double tolerance_mm, const SheetOptions& options) {
    constexpr std::size_t most_shapes = 7, pictures_a_shape = 3;
    std::vector<ShapeDifference> shown = difference.shapes;
    std::erase_if(shown, [&](const ShapeDifference& pair) { return pair.change_mm <= tolerance_mm; });
    std::ranges::stable_sort(shown, std::greater<>(), &ShapeDifference::change_mm);
    shown.resize(std::min(shown.size(), most_shapes));
    shown.emplace(shown.begin());

    const Renderer draws_before(before.rig), draws_after(after.rig);
    const Camera camera = camera_for((after.anatomy ? after : before).framing, options.view);
    return compose(
        pictures_a_shape * shown.size(), pictures_a_shape * (shown.size() > 3 ? 2 : 1), options.tile_px,
        [&](std::size_t i) -> Cell {
            const ShapeDifference& pair = shown[i / pictures_a_shape];
            const auto label = [&](std::string_view side, const FlatRig& rig, int shape) {
                return fmt::format("{}: {}", side,
                                   shape != none          ? rig.shapes[shape].name
                                   : i < pictures_a_shape ? "neutral"
                                                          : "absent");
            };
            const std::vector<float> old_weights = weights_of_shape(before.rig, pair.before),
                                     new_weights = weights_of_shape(after.rig, pair.after);
            const std::vector<Vec3> old = morphed_positions(before.rig, old_weights),
                                    now = morphed_positions(after.rig, new_weights);
            if (i % pictures_a_shape == 0)
                return {draws_before.draw(old, before.paint, camera, options.tile_px,
                                          stored_normals(before, old_weights)),
                        label("A", before.rig, pair.before)};
            if (i % pictures_a_shape == 1)
                return {draws_after.draw(now, after.paint, camera, options.tile_px,
                                         stored_normals(after, new_weights)),
                        label("B", after.rig, pair.after)};
            std::vector<float> apart(now.size());
            for (const std::uint32_t v : after.rig.triangles)
                apart[v] = length(now[v] - old[difference.vertex_before[v]]);
            const float hottest =
                std::max(*std::ranges::max_element(apart), static_cast<float>(tolerance_mm / mm_per_metre));
            return {draws_after.draw(now, heat_paint(after.paint, apart, hottest), camera, options.tile_px),
                    fmt::format("red is {:.3f} mm", mm_per_metre * hottest)};
        });
}

} // namespace morphkit
