#include "morphkit/preview.hpp"

#include "bones/poses_to_shapes.hpp"
#include "core/fail.hpp"
#include "report/page.hpp"
#include "report/sheet.hpp"
#include "rig/curves.hpp"

namespace morphkit {

ContactSheet contact_sheet(const Asset& asset, const PreviewOptions& options) {
    constexpr std::uint32_t most_frames = 1000;
    if (!options.sliders.empty() + !options.shapes.empty() + !options.clip.empty() > 1)
        fail(ErrorCode::invalid_options, "give only one of --set, --shapes and --clip");
    if (options.frames == 0 || options.frames > most_frames)
        fail(ErrorCode::invalid_options, "--frames must be from 1 to {}", most_frames);
    const std::optional<Asset> shaped = options.clip.empty() ? bones::poses_as_shapes(asset) : std::nullopt;
    const Asset& shown = shaped ? *shaped : asset;
    const Aliases& aliases = options.validation.aliases;
    const Portrait portrait = portrait_of(shown, {aliases, options.validation.anatomy});
    std::vector<Tile> tiles =
        !options.clip.empty()      ? clip_tiles(shown, find_clip(shown, options.clip), options.frames)
        : !options.sliders.empty() ? std::vector{tile_of(shown, portrait.rig, options.sliders, aliases)}
                                   : shape_tiles(shown, portrait.rig, options.shapes, aliases);
    if (options.clip.empty() && options.sliders.empty())
        mark_tiles(shown, portrait.rig, validate(shown, options.validation).findings, tiles, aliases);
    SheetOptions layout = sheet_options(options.picture, tiles.size());
    layout.shows_heat = options.shows_heat;
    ContactSheet sheet{picture_of(draw_sheet(shown, portrait, tiles, layout))};
    for (const Tile& tile : tiles) {
        sheet.poses.push_back(tile.label);
        if (tile.finding) sheet.marked.push_back(tile.label);
    }
    return sheet;
}

std::string preview_page(const Asset& asset, std::span<const Finding> findings, const Audit& audit,
                         const PageOptions& options) {
    const std::optional<Asset> shaped = bones::poses_as_shapes(asset);
    const Asset& shown = shaped ? *shaped : asset;
    return rig_page(shown, portrait_of(shown, options.hints), findings, audit, options);
}

} // namespace morphkit
