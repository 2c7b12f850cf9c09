#include "morphkit/preview.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "face/wrinkles/wrinkles.hpp"
#include "model/rig/curves.hpp"
#include "ops/preview/page.hpp"
#include "ops/preview/sheet.hpp"

namespace morphkit {

namespace {

/// The portrait without its hair, glasses and clothes.
Portrait bare(Portrait portrait) {
    for (std::size_t i = 0; portrait.anatomy && i < portrait.rig.triangles.size(); i += 3)
        if (std::uint32_t* corners = &portrait.rig.triangles[i];
            portrait.anatomy->tissues[corners[0]] == Tissue::other)
            corners[1] = corners[2] = corners[0];
    return portrait;
}

/// Turns the close-up to the first view from which nothing hides its middle. Returns false, and leaves it, if
/// there is none.
bool turn_to_clear_view(const Portrait& portrait, Tile& tile) {
    const Framing framing = *tile.close_up;
    const TriangleTree surface(morphed_positions(portrait.rig, tile.weights), portrait.rig.triangles);
    for (const double degrees : {0.0, three_quarter_deg, -three_quarter_deg, 90.0, -90.0, 180.0}) {
        const Framing turned = turned_by(framing, degrees);
        constexpr float clear_of_skin = 0.06F;
        if (surface.cast(turned.centre + turned.forward * (clear_of_skin * framing.extent), turned.forward))
            continue;
        tile.close_up = turned;
        return true;
    }
    return false;
}

} // namespace

ContactSheet contact_sheet(const Asset& asset, const PreviewOptions& options) {
    constexpr std::uint32_t most_frames = 1000;
    if (!options.sliders.empty() + !options.shapes.empty() + !options.clip.empty() > 1)
        fail(ErrorCode::invalid_options, "a sheet shows one pose, some shapes or a clip; choose only one");
    if (options.frames == 0 || options.frames > most_frames)
        fail(ErrorCode::invalid_options, "a film strip has from 1 to {} frames", most_frames);
    const Aliases& aliases = options.validation.hints.aliases;
    const Portrait portrait = portrait_of(asset, options.validation.hints, options.picture.is_clay);
    // A clip plays on the joints of a rig from `bones`, as it will in an engine.
    const Asset& shown = options.clip.empty() ? *portrait.asset : asset;
    std::vector<Tile> tiles =
        !options.clip.empty()      ? clip_tiles(shown, find_clip(shown, options.clip), options.frames)
        : !options.sliders.empty() ? std::vector{tile_of(shown, portrait.rig, options.sliders, aliases)}
                                   : shape_tiles(shown, portrait.rig, options.shapes, aliases);
    if (options.clip.empty() && options.sliders.empty())
        mark_tiles(shown, portrait.rig, validate(shown, options.validation).findings, tiles, aliases);
    SheetOptions layout = sheet_options(options.picture, tiles.size());
    layout.shows_heat = options.shows_heat;
    std::optional<Wrinkles> wrinkles;
    if (options.wrinkles)
        layout.wrinkles = &wrinkles.emplace(asset, options.validation.hints, *options.wrinkles);
    ContactSheet sheet{picture_of(draw_sheet(shown, portrait, tiles, layout))};
    for (const Tile& tile : tiles) {
        sheet.poses.push_back(tile.label);
        if (tile.finding) sheet.marked.push_back(tile.label);
    }
    return sheet;
}

std::vector<std::optional<Picture>> finding_pictures(const Asset& asset, std::span<const Finding> findings,
                                                     const PictureOptions& picture, const FaceHints& hints) {
    if (std::ranges::all_of(findings,
                            [](const Finding& finding) { return !finding.place && finding.shape.empty(); }))
        return std::vector<std::optional<Picture>>(findings.size());
    return finding_pictures(portrait_of(asset, hints, picture.is_clay), findings, picture);
}

std::vector<std::optional<Picture>>
finding_pictures(const Portrait& portrait, std::span<const Finding> findings, const PictureOptions& picture) {
    constexpr std::uint32_t usual_px = 480;
    std::vector<std::optional<Picture>> pictures(findings.size());
    const Asset& shown = *portrait.asset;
    const Portrait bald = bare(portrait);
    parallel_for(findings.size(), [&](std::size_t f) {
        const Finding& finding = findings[f];
        if (finding.rule == "names/missing") return;
        Tile tile{joined(finding.pose.empty() || finding.seconds
                             ? std::vector{finding.seconds ? fmt::format("{:.2f} s", *finding.seconds)
                                                           : finding.shape}
                             : finding.pose,
                         " + "),
                  weights_showing(shown, portrait.rig, finding, portrait.aliases),
                  {},
                  finding,
                  close_up_of(portrait, finding)};
        if (!tile.close_up) return;
        // Hair is taken off sooner than the view is changed.
        Tile with_hair = tile;
        const bool may_turn = finding.place && picture.view == View::front;
        if (may_turn) turn_to_clear_view(bald, tile);
        const bool is_hidden = may_turn && !(turn_to_clear_view(portrait, with_hair) &&
                                             with_hair.close_up->forward == tile.close_up->forward);
        pictures[f] = picture_of(draw_sheet(shown, is_hidden ? bald : portrait, {&tile, 1},
                                            {picture.view, picture.tile_px.value_or(usual_px)}));
    });
    return pictures;
}

std::string preview_page(const Asset& asset, std::span<const Finding> findings, const Audit& audit,
                         const PageOptions& options) {
    return rig_page(asset, portrait_of(asset, options.hints, options.is_clay), findings, audit, options).html;
}

} // namespace morphkit
