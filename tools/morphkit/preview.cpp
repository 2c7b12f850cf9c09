#include "bones/driver.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "pages.hpp"
#include "pictures.hpp"
#include "report/findings.hpp"
#include "rig/curves.hpp"

namespace morphkit::cli {
namespace {

struct PreviewSettings {
    fs::path input;
    fs::path output;
    fs::path landmarks;
    std::vector<Slider> sliders;
    std::vector<std::string> shapes;
    std::string clip;
    std::uint32_t frames = 12;
    bool heat = false;
    PictureSettings picture;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("RIG", input, "A rig file or a shape folder");
        flags.path("-o,--output", output, "A .png contact sheet, or an interactive .html page").is_required =
            true;
        flags.path("--landmarks", landmarks, "Start the page's landmarks from this file of retarget's");
        flags.group("For a .png");
        flags.weights("--set", sliders, "Show one pose instead of every shape");
        flags.list("--shapes", shapes, "GLOB",
                   "Show only these shapes, or groups such as arkit52, speech or eyes");
        flags.text("--clip", clip, "NAME", "Show a clip as a film strip");
        flags.count("--frames", frames, "Pictures in a film strip (default: 12)");
        flags.toggle("--heat", heat, "Colour by displacement");
        picture.declare(flags);
        common.declare(flags);
    }
};

void check(const Invocation& invocation, const PreviewSettings& settings) {
    const std::string extension = extension_of(settings.output);
    if (extension != ".png" && extension != ".html")
        fail("{}: a preview is written as .png or .html", settings.output.string());
    for (const Flags::Flag& flag : invocation.command->flags().all())
        if (extension == ".html" && flag.group == "For a .png" && invocation.given.contains(flag.name))
            fail("{} is for a .png; the page has its own controls", flag.name);
    if (extension == ".png" && invocation.given.contains("--landmarks"))
        fail("--landmarks is for a .html page");
    if (!settings.sliders.empty() + !settings.shapes.empty() + !settings.clip.empty() > 1)
        fail("give only one of --set, --shapes and --clip");
    if (invocation.given.contains("--frames") && settings.clip.empty()) fail("--frames needs --clip");
    constexpr std::uint32_t most_frames = 1000;
    if (settings.frames == 0 || settings.frames > most_frames)
        fail("--frames must be from 1 to {}", most_frames);
}

FileResult draw(const PreviewSettings& settings, const Asset& asset, const ValidateOptions& validation) {
    const Portrait portrait = portrait_of(asset, {validation.aliases, validation.anatomy});
    std::vector<Tile> tiles =
        !settings.clip.empty()      ? clip_tiles(asset, find_clip(asset, settings.clip), settings.frames)
        : !settings.sliders.empty() ? std::vector{tile_of(asset, portrait.rig, settings.sliders)}
                                    : shape_tiles(asset, portrait.rig, settings.shapes);
    if (settings.clip.empty() && settings.sliders.empty())
        mark_tiles(asset, portrait.rig, validate(asset, validation).findings, tiles);
    SheetOptions options = settings.picture.options_for(tiles.size());
    options.shows_heat = settings.heat;
    const Bitmap sheet = draw_sheet(asset, portrait, tiles, options);
    write_file(settings.output, encode_png(sheet));

    Json labels = Json::array(), marked = Json::array();
    for (const Tile& tile : tiles) {
        labels.push_back(tile.label);
        if (tile.finding) marked.push_back(tile.label);
    }
    return {
        .text = fmt::format("{}, {} by {} pixels", counted(tiles.size(), "pose"), sheet.width, sheet.height),
        .json = {{"poses", labels}, {"marked", marked}, {"width", sheet.width}, {"height", sheet.height}}};
}

int run_preview(const Invocation& invocation) {
    const auto settings = settings_of<PreviewSettings>(invocation);
    check(invocation, settings);
    return run_once(settings.input, settings.common, [&] {
        const Loaded loaded = load(settings.input, settings.common);
        refuse_to_overwrite({&settings.output, 1}, loaded.sources);
        const ValidateOptions validation = configured_validation(invocation, settings.input);
        FileResult result;
        if (extension_of(settings.output) == ".png") {
            const auto driver = settings.clip.empty() ? bones::Driver::of(loaded.asset) : std::nullopt;
            result = draw(settings, driver ? driver->shaped() : loaded.asset, validation);
        } else {
            const std::vector<Finding> findings = validate(loaded.asset, validation).findings;
            write_page(settings.output, settings.input, loaded, settings.common.read, validation.anatomy,
                       findings,
                       {settings.landmarks.empty() ? Landmarks{} : read_landmarks(settings.landmarks)});
            result.text = "a page, which shows " + tally_of(findings);
        }
        result.text = printable(fmt::format("{} -> {}: {}", settings.input.string(), settings.output.string(),
                                            result.text)) +
                      "\n";
        result.json.update({{"output", settings.output.string()}, {"notes", notes_json(loaded.notes)}});
        return result;
    });
}

} // namespace

Command preview_command() {
    return {"preview", "Draw every shape as a PNG, or write an interactive page",
            "morphkit preview hero.glb -o sheet.png\n  morphkit preview hero.glb -o rig.html",
            flags_of<PreviewSettings>, run_preview};
}

} // namespace morphkit::cli
