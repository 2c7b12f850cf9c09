#include "core/fail.hpp"
#include "core/text.hpp"
#include "report/sheet.hpp"
#include "results.hpp"

namespace morphkit::cli {
namespace {

constexpr std::uint32_t sheet_tile_px = 256;
constexpr std::uint32_t single_tile_px = 768;
constexpr std::uint32_t smallest_tile_px = 32;
constexpr std::uint32_t largest_tile_px = 2048;

struct PreviewSettings {
    fs::path input;
    fs::path output;
    std::vector<std::string> sliders;
    std::vector<std::string> shapes;
    View view = View::front;
    std::optional<std::uint32_t> size_px;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("RIG", input, "A rig file or a shape folder");
        flags.path("-o,--output", output, "The .png file to write").is_required = true;
        flags.list("--set", sliders, "NAME=WEIGHT", "Show one pose instead of every shape");
        flags.list("--shapes", shapes, "GLOB", "Show only these shapes");
        flags.choice<View>(
            "--view", view,
            {{"front", View::front}, {"side", View::side}, {"three-quarter", View::three_quarter}},
            "Where the camera stands (default: front)");
        flags.count("--size", size_px, "Pixels across each picture (default: 256, or 768 for one)");
        common.declare(flags);
    }
};

std::vector<Slider> parse_sliders(const std::vector<std::string>& terms) {
    std::vector<Slider> sliders;
    for (const std::string& term : terms) {
        const std::size_t equals = term.rfind('=');
        if (equals == std::string::npos || equals == 0) fail("--set takes NAME=WEIGHT, not \"{}\"", term);
        sliders.push_back(
            {term.substr(0, equals), static_cast<float>(Flags::parse_number(term.substr(equals + 1)))});
    }
    return sliders;
}

void check(const PreviewSettings& settings) {
    if (extension_of(settings.output) != ".png")
        fail("{}: a preview is written as .png", settings.output.string());
    if (!settings.sliders.empty() && !settings.shapes.empty()) fail("give --set or --shapes, not both");
    if (settings.size_px && (*settings.size_px < smallest_tile_px || *settings.size_px > largest_tile_px))
        fail("--size must be from {} to {}", smallest_tile_px, largest_tile_px);
}

int run(const Invocation& invocation) {
    const auto settings = settings_of<PreviewSettings>(invocation);
    check(settings);
    const std::vector<Slider> sliders = parse_sliders(settings.sliders);
    return run_once(settings.input, settings.common, [&] {
        const Loaded loaded = load(settings.input, settings.common);
        refuse_to_overwrite({&settings.output, 1}, loaded.sources);
        const FlatRig rig = flatten(loaded.asset);
        const std::vector<Tile> tiles = naming_file(settings.input, [&] {
            if (rig.triangles.empty()) fail("there are no triangles to draw");
            return sliders.empty() ? shape_tiles(loaded.asset, rig, settings.shapes)
                                   : std::vector{tile_of(loaded.asset, rig, sliders)};
        });
        const Bitmap sheet = draw_sheet(
            rig, tiles, material_paint(loaded.asset, rig), camera_for(frame_motion(rig), settings.view),
            settings.size_px.value_or(tiles.size() == 1 ? single_tile_px : sheet_tile_px));
        write_file(settings.output, encode_png(sheet));
        Json labels = Json::array();
        for (const Tile& tile : tiles) labels.push_back(tile.label);
        const std::string summary =
            fmt::format("{} -> {}: {}, {} by {} pixels", settings.input.string(), settings.output.string(),
                        counted(tiles.size(), "pose"), sheet.width, sheet.height);
        return FileResult{.text = printable(summary) + "\n",
                          .json = {{"output", settings.output.string()},
                                   {"poses", labels},
                                   {"width", sheet.width},
                                   {"height", sheet.height},
                                   {"notes", notes_json(loaded.notes)}}};
    });
}

} // namespace

Command preview_command() {
    return {"preview", "Draw every shape, or one pose, as a PNG", "morphkit preview hero.glb -o sheet.png",
            flags_of<PreviewSettings>, run};
}

} // namespace morphkit::cli
