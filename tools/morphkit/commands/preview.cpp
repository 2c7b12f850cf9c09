#include "morphkit/preview.hpp"

#include "commands/wrinkle_settings.hpp"
#include "pipeline/runner.hpp"
#include "pipeline/validation.hpp"
#include "report/findings.hpp"

namespace morphkit::cli {
namespace {

struct PreviewSettings {
    fs::path input;
    fs::path landmarks;
    std::vector<fs::path> sounds;
    PreviewOptions options;
    WrinkleSettings wrinkles;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("RIG", input, "A rig file or a shape folder");
        common.declare_output(flags, "A .png contact sheet, or an interactive .html page").required();
        flags.path("--landmarks", landmarks, "Start the page's landmarks from this file of retarget's");
        flags.paths("--sound", sounds,
                    "Play this sound on the page, with the clip of its name or the only one");
        declare_clay(flags, options.picture.is_clay);
        wrinkles.declare(flags, "Show the wrinkles that each pose makes");
        flags.group("For a .png");
        flags.weights("--set", options.sliders, "Show one pose instead of every shape");
        declare_shapes(flags, options.shapes, "Show");
        flags.text("--clip", options.clip, "NAME", "Show a clip as a film strip");
        flags.count("--frames", options.frames, "Pictures in a film strip (default: 12)");
        flags.toggle("--heat", options.shows_heat, "Colour by displacement");
        declare_picture(flags, options.picture);
        common.declare(flags);
    }
};

void check(const Invocation& invocation, const PreviewSettings& settings) {
    settings.wrinkles.check(invocation);
    const std::string extension = extension_of(settings.common.output);
    if (extension != ".png" && extension != ".html")
        fail_usage("{}: a preview is written as .png or .html", settings.common.output.string());
    for (const Flags::Flag& flag : invocation.command->flags().all())
        if (extension == ".html" && flag.group == "For a .png" && invocation.given.contains(flag.name))
            fail_usage("{} is for a .png; the page has its own controls", flag.name);
    if (extension == ".png" && invocation.given.contains("--landmarks"))
        fail_usage("--landmarks is for a .html page");
    if (extension == ".png" && invocation.given.contains("--sound"))
        fail_usage("--sound is for a .html page");
    if (invocation.given.contains("--frames") && settings.options.clip.empty())
        fail_usage("--frames needs --clip");
}

FileResult preview_one(Job& job, const PreviewSettings& settings) {
    const fs::path& output = job.task.output;
    const Loaded loaded = job.load();
    PreviewOptions options = settings.options;
    options.validation = configured_validation(job, loaded.asset);
    options.validation.read_notes = loaded.notes;
    options.wrinkles = settings.wrinkles.chosen();
    job.stage("drawing");
    if (extension_of(output) == ".html") {
        const std::vector<Finding> findings = validate(loaded.asset, options.validation).findings;
        for (const fs::path& sound : settings.sounds) job.page_sounds.push_back({sound});
        job.show(output, loaded, job.task.input, findings,
                 {.landmarks = settings.landmarks.empty() ? Landmarks{} : read_landmarks(settings.landmarks),
                  .is_clay = options.picture.is_clay,
                  .wrinkles = options.wrinkles});
        return {.text = headline(job.task.input, output, "a page, which shows " + tally_of(findings)),
                .json = {{"output", output.string()}}};
    }
    const auto [picture, poses, marked] = contact_sheet(loaded.asset, options);
    job.files().add(output, picture.png);
    return {.text = headline(job.task.input, output,
                             fmt::format("{}, {} by {} pixels", counted(poses.size(), "pose"), picture.width,
                                         picture.height)),
            .json = {{"output", output.string()},
                     {"poses", poses},
                     {"marked", marked},
                     {"width", picture.width},
                     {"height", picture.height}}};
}

int run_preview(const Invocation& invocation) {
    const auto settings = settings_of<PreviewSettings>(invocation);
    check(invocation, settings);
    return run_one(invocation, settings.input, settings, preview_one);
}

} // namespace

Command preview_command() {
    return {"preview",
            "Draw every shape as a PNG, or write an interactive page",
            {"hero.glb -o sheet.png", "hero.glb -o rig.html"},
            "output set shapes clip wrinkles",
            flags_of<PreviewSettings>,
            run_preview};
}

} // namespace morphkit::cli
