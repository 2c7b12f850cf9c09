#include "commands/animation.hpp"

namespace morphkit::cli {
namespace {

/// "1.5:4", "1.5:" or ":4".
TimeSpan parse_span(const std::string& text) {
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
    AnimateOptions options;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("RIG", rig, "A rig file or a shape folder");
        flags.paths(
            "TAKE", takes,
            "CSV or JSON takes, a speech service's output, or files with clips of the face or the body");
        declare_animation(flags, options.max_error_mm, "0.1", common);
        declare_fps(flags, fps, "The timecode's base, or the rate of frames that have no time");
        flags.text("--name", name, "NAME", "Of the clip (default: the take's)");
        flags.toggle("--layer", layer,
                     "Make one clip. Later takes lay the curves of --shapes over the first");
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
        flags.number("--lead-rounding", edits.rounding_lead_s, "SECONDS",
                     "Start funnel and pucker this much sooner");
        flags.custom(
            "--trim", [this](const std::string& text) { edits.trim = parse_span(text); }, "FROM:TO",
            "Keep only these seconds");
        declare_shapes(flags, edits.only, "Drive");
        flags.toggle("--close-lips", options.closes_lips,
                     "Make the lips meet on this rig where they nearly do");
        flags.toggle("--close-lids", options.closes_lids, "Make whole the blinks that fall short");
        common.declare(flags);
    }
};

FileResult animate_rig(Job& job, const AnimateSettings& settings) {
    Loaded loaded = job.load();
    TakeEdits edits = settings.edits;
    if (!settings.mapping.empty()) edits.mapping = read_mapping(settings.mapping);
    std::vector<Take> takes;
    for (const fs::path& path : settings.takes) {
        edits.only = settings.layer && takes.empty() ? std::vector<std::string>() : settings.edits.only;
        LoadedTakes read = read_takes(path, settings.fps, job.settings.read, edits);
        job.note(path, read.notes);
        job.add_sources(read.sources);
        std::ranges::move(read.takes, std::back_inserter(takes));
    }
    if (settings.layer) takes = {layered(takes)};
    for (Take& take : takes)
        if (!settings.name.empty()) take.name = settings.name;
    AnimateOptions options = settings.options;
    options.turns_joints = !settings.no_joints;
    return save_takes(job, std::move(loaded.asset), takes, options);
}

int run_animate(const Invocation& invocation) {
    const auto settings = settings_of<AnimateSettings>(invocation);
    return run_one(invocation, settings.rig, settings, animate_rig);
}

} // namespace

Command animate_command() {
    return {"animate", "Put captured curves on a rig as clips",
            "morphkit animate hero.glb take.csv -o talking.glb", flags_of<AnimateSettings>, run_animate};
}

} // namespace morphkit::cli
