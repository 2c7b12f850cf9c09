#include "morphkit/preview.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "model/rig/curves.hpp"
#include "ops/bones/poses_to_shapes.hpp"
#include "ops/preview/page.hpp"
#include "ops/preview/sheet.hpp"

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
    const Portrait portrait =
        portrait_of(shown, {aliases, options.validation.anatomy}, options.picture.is_clay);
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

std::vector<std::optional<Picture>> finding_pictures(const Asset& asset, std::span<const Finding> findings,
                                                     const PictureOptions& picture, const FaceHints& hints) {
    constexpr std::uint32_t usual_px = 480;
    std::vector<std::optional<Picture>> pictures(findings.size());
    if (std::ranges::all_of(findings,
                            [](const Finding& finding) { return !finding.place && finding.shape.empty(); }))
        return pictures;
    const std::optional<Asset> shaped = bones::poses_as_shapes(asset);
    const Asset& shown = shaped ? *shaped : asset;
    const Portrait portrait = portrait_of(shown, hints, picture.is_clay);
    parallel_for(findings.size(), [&](std::size_t f) {
        const Finding& finding = findings[f];
        const Tile tile{joined(finding.pose.empty() || finding.seconds
                                   ? std::vector{finding.seconds ? fmt::format("{:.2f} s", *finding.seconds)
                                                                 : finding.shape}
                                   : finding.pose,
                               " + "),
                        weights_showing(shown, portrait.rig, finding, hints.aliases),
                        {},
                        finding,
                        close_up_of(portrait, finding)};
        if (tile.close_up)
            pictures[f] = picture_of(
                draw_sheet(shown, portrait, {&tile, 1}, {picture.view, picture.tile_px.value_or(usual_px)}));
    });
    return pictures;
}

std::string preview_page(const Asset& asset, std::span<const Finding> findings, const Audit& audit,
                         const PageOptions& options) {
    return rig_page(asset, findings, audit, options).html;
}

} // namespace morphkit
