#include "animation.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "pipeline/takes.hpp"

namespace morphkit::cli {
namespace {

/// "1.5:4", "1.5:" or ":4".
Span parse_span(const std::string& text) {
    const std::vector<std::string_view> ends = split(text, ':');
    if (ends.size() != 2) fail("it takes FROM:TO in seconds, such as 0:1.5");
    return {ends[0].empty() ? 0 : Flags::parse_amount(std::string(ends[0])),
            ends[1].empty() ? 1e9 : Flags::parse_amount(std::string(ends[1]))};
}

struct AnimateSettings {
    fs::path rig;
    std::vector<fs::path> takes;
    std::optional<double> fps;
    fs::path mapping;
    TakeEdits edits;
    std::string name;
    bool layer = false;
    bool no_joints = false;
    AnimationSettings animation;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("RIG", rig, "A rig file or a shape folder");
        flags.paths("TAKE", takes, "CSV or JSON takes, lists of visemes, or rigs with clips");
        animation.declare(flags);
        declare_fps(flags, fps, "The timecode's base, or the rate of frames that have no time");
        flags.text("--name", name, "NAME", "Of the clip (default: the take's)");
        flags.toggle("--layer", layer, "Make one clip. Later takes lay the curves of --only over the first");
        flags.toggle("--no-joints", no_joints, "Leave the head's and the eyes' joints alone");
        flags.group("Edits, in the order that they are made");
        flags.path("--map", mapping, "A TOML file that maps curves to shapes");
        flags.toggle("--mirror", edits.mirror, "Exchange left and right");
        flags.list("--swap", edits.swaps, "PAIR",
                   "Exchange the sides of one pair, such as mouth or eyeBlink");
        flags.custom(
            "--calibrate", [this](const std::string& text) { edits.neutral = parse_span(text); }, "FROM:TO",
            "Take these seconds as the neutral face");
        flags.weights("--gain", edits.gains, "Multiply the curves that a glob or a group names").placeholder =
            "GLOB=FACTOR";
        flags.number("--smooth", edits.smoothing_s, "SECONDS",
                     "Smooth without lag; 0.03 suits a phone's capture");
        flags.custom(
            "--trim", [this](const std::string& text) { edits.trim = parse_span(text); }, "FROM:TO",
            "Keep only these seconds");
        flags.list("--only", edits.only, "GROUP",
                   "Keep only speech, eyes, brows, head, or what a glob names");
        common.declare(flags);
    }
};

FileResult animate_rig(const AnimateSettings& settings) {
    Loaded loaded = load(settings.rig, settings.common);
    if (extension_of(settings.animation.output) != ".csv")
        note_unpacking(settings.rig, loaded, settings.common);
    TakeEdits edits = settings.edits;
    if (!settings.mapping.empty()) edits.mapping = read_mapping(settings.mapping);
    std::vector<Take> takes;
    for (const fs::path& path : settings.takes) {
        edits.only = settings.layer && takes.empty() ? std::vector<std::string>() : settings.edits.only;
        LoadedTakes read = load_takes(path, settings.fps, settings.common.read, edits);
        for (const Note& note : read.notes) print_note(path, note, settings.common);
        loaded.notes.insert(loaded.notes.end(), read.notes.begin(), read.notes.end());
        loaded.sources.insert(loaded.sources.end(), read.sources.begin(), read.sources.end());
        std::ranges::move(read.takes, std::back_inserter(takes));
    }
    settings.animation.check_output(loaded.sources);
    if (settings.layer) takes = {layered(takes)};
    for (Take& take : takes)
        if (!settings.name.empty()) take.name = settings.name;
    AnimationSettings animation = settings.animation;
    animation.options.turns_joints = !settings.no_joints;
    FileResult result =
        save_takes(std::move(loaded.asset), std::move(takes), settings.rig, animation, settings.common);
    result.json["notes"] = notes_json(loaded.notes);
    return result;
}

int run_animate(const Invocation& invocation) {
    const auto settings = settings_of<AnimateSettings>(invocation);
    return run_once(settings.rig, settings.common, [&] { return animate_rig(settings); });
}

} // namespace

Command animate_command() {
    return {"animate", "Put captured curves on a rig as clips",
            "morphkit animate hero.glb take.csv -o talking.glb", flags_of<AnimateSettings>, run_animate};
}

} // namespace morphkit::cli
