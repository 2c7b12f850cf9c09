#include "commands/animation.hpp"

#include "base/core/unicode.hpp"
#include "io/sniff.hpp"
#include "io/sound/sound_file.hpp"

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
    fs::path text_file;
    bool idle = false, no_idle = false, no_close_lips = false;
    SpeechOptions speech;
    AnimateOptions options;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("RIG", rig, "A rig file or a shape folder");
        flags.paths("TAKE", takes,
                    "CSV or JSON takes, a recorded voice or a folder of them, a speech service's output, or "
                    "files with clips");
        declare_animation(flags, options.max_error_mm, "0.1", common);
        declare_fps(flags, fps, "The timecode's base, or the rate of frames that have no time");
        flags.text("--name", name, "NAME", "The clip's name (default: the take's)");
        flags.toggle("--layer", layer,
                     "Make one clip. Later takes lay the curves of --shapes over the first");
        flags.toggle("--no-joints", no_joints, "Leave the head's and the eyes' joints alone");
        flags.group("Speech");
        flags.text("--text", speech.text, "WORDS",
                   "What the voice says (default: recognised from the sound)");
        flags.path("--text-file", text_file, "Read that text from a file");
        flags.toggle("--idle", idle, "Add blinks, gaze, and brow and head motion (default: for sound)");
        flags.toggle("--no-idle", no_idle, "Move only the mouth");
        flags.count("--seed", speech.seed, "Another number gives other idle motion");
        flags.toggle("--no-close-lips", no_close_lips, "Leave p, b and m as the rig's visemes have them");
        flags.group("For a folder of lines, each x.wav with its x.txt");
        flags.choice("--output-format", common.tree_extension,
                     {{"glb", ".glb"}, {"gltf", ".gltf"}, {"fbx", ".fbx"}, {"csv", ".csv"}},
                     "The format of the files in the output folder (default: glb, and vrm for a VRM)");
        flags
            .toggle("--force", common.force,
                    "Also replace files that are up to date, or that morphkit did not write")
            .run_only();
        common.declare_shard(flags);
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
            "--lead-rounding",
            [this](const std::string& text) {
                speech.rounding_lead_s = edits.rounding_lead_s = Flags::parse_amount(text);
            },
            "SECONDS", "Start funnel and pucker this much sooner (default: 0.05 for speech)");
        flags.custom(
            "--trim", [this](const std::string& text) { edits.trim = parse_span(text); }, "FROM:TO",
            "Keep only these seconds");
        declare_shapes(flags, edits.only, "Drive");
        flags.toggle("--close-lips", options.closes_lips,
                     "Make the lips meet on this rig where they nearly do");
        flags.toggle("--close-lids", options.closes_lids, "Complete the blinks that do not quite close");
        common.declare(flags);
    }
};

std::string read_spoken_text(const fs::path& path, const Limits& limits) {
    return naming_file(path, [&] {
        const Bytes content = read_file(path, limits.file_bytes);
        std::string text = decoded_text(content);
        if (!trimmed(text).empty()) refuse_stand_ins(as_text(content));
        if (text.starts_with("{\\rtf") || text.find('\0') != std::string::npos) fail("it is not plain text");
        return text;
    });
}

FileResult put_takes(Job& job, const AnimateSettings& settings, std::span<const fs::path> paths,
                     const fs::path& text_file) {
    Loaded loaded = job.load(settings.rig, job.settings.read);
    TakeEdits edits = settings.edits;
    if (!settings.mapping.empty()) edits.mapping = read_mapping(settings.mapping);
    SpeechOptions speech = settings.speech;
    if (!text_file.empty()) speech.text = read_spoken_text(text_file, job.settings.read.limits);
    AnimateOptions options = settings.options;
    options.turns_joints = !settings.no_joints;
    options.closes_lips_in_speech = !settings.no_close_lips;
    std::vector<Take> takes;
    bool has_speech = false;
    for (const fs::path& path : paths) {
        edits.only = settings.layer && takes.empty() ? std::vector<std::string>() : settings.edits.only;
        // A layer's idle motion would replace the acting under it.
        if (settings.idle) speech.idles = true;
        if (settings.no_idle || (settings.layer && !takes.empty())) speech.idles = false;
        if (is_sound_file(path)) job.stage("listening");
        LoadedTakes read = read_takes(path, settings.fps, job.settings.read, edits, speech);
        job.note(path, read.notes);
        job.add_sources(read.sources);
        has_speech = has_speech || read.is_speech;
        std::ranges::move(read.takes, std::back_inserter(takes));
        const std::string& clip =
            !settings.name.empty() ? settings.name : (settings.layer ? takes.front() : takes.back()).name;
        if (is_sound_file(path)) job.page_sounds.push_back({path, clip, edits.trim ? edits.trim->first : 0});
    }
    if (settings.layer) takes = {layered(takes)};
    for (Take& take : takes)
        if (!settings.name.empty()) take.name = settings.name;
    // Speech is saved as the curves that this rig plays. With a repair, `save_takes` sees to that.
    if (has_speech && extension_of(job.task.output) == ".csv" && !options.closes_lips &&
        !options.closes_lids) {
        options.hints = job.hints_for(loaded.asset);
        takes[0] = fitted_to_rig(loaded.asset, std::move(takes[0]), options);
    }
    // In a batch the task is about a line, and what the rig loses must still count.
    for (const Note& note : loaded.notes)
        if (note.kind == Note::Kind::loss && job.settings.is_strict) job.note({&note, 1});
    return save_takes(job, std::move(loaded.asset), takes, options);
}

FileResult animate_rig(Job& job, const AnimateSettings& settings) {
    return put_takes(job, settings, settings.takes, settings.text_file);
}

FileResult animate_line(Job& job, const AnimateSettings& settings) {
    // Text that is not there yet counts too: when it comes, the output is out of date.
    const std::array texts{fs::path(job.task.input).replace_extension(".txt"),
                           fs::path(job.task.input).replace_extension(".TXT")};
    job.add_sources(texts);
    const auto found = std::ranges::find_if(texts, [](const fs::path& path) { return fs::exists(path); });
    return put_takes(job, settings, {&job.task.input, 1}, found == texts.end() ? fs::path() : *found);
}

int run_animate(const Invocation& invocation) {
    const auto settings = settings_of<AnimateSettings>(invocation);
    if (settings.idle && settings.no_idle) fail_usage("--idle and --no-idle contradict each other");
    if (settings.options.closes_lips && settings.no_close_lips)
        fail_usage("--close-lips and --no-close-lips contradict each other");
    if (!settings.speech.text.empty() && !settings.text_file.empty())
        fail_usage("give --text or --text-file, not both");
    if ((!settings.speech.text.empty() || !settings.text_file.empty()) &&
        std::ranges::count_if(settings.takes, is_sound_file) != 1)
        fail_usage("a text is for one sound file; in a folder, each x.wav has its x.txt");
    const auto is_folder = [](const fs::path& path) { return fs::is_directory(path); };
    if (std::ranges::none_of(settings.takes, is_folder)) {
        for (const char* flag : {"--output-format", "--shard"})
            if (invocation.given.contains(flag)) fail_usage("{} is for a folder of lines", flag);
        return run_one(invocation, settings.rig, settings, animate_rig);
    }
    if (settings.takes.size() > 1) fail_usage("a folder of lines must be the only take");
    const auto prepare = [&](const fs::path&) {
        return PreparedWork{settings.common, [&](Job& job) { return animate_line(job, settings); }};
    };
    const Planner plan = std::bind_front(plan_lines, settings.takes[0], settings.rig);
    return finish_batch(run_tasks(invocation, plan, settings.common, prepare), true, settings.common, "line");
}

} // namespace

Command animate_command() {
    return {"animate",
            "Put captured curves or a recorded voice on a rig as clips",
            {"hero.glb take.csv -o talking.glb",
             "hero.glb take.csv --calibrate 0:1 --smooth 0.03 -o talking.glb"},
            "output text html name fps",
            flags_of<AnimateSettings>,
            run_animate};
}

} // namespace morphkit::cli
