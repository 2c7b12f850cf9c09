#include "morphkit/diff.hpp"

#include "pipeline/runner.hpp"
#include "report/diff_report.hpp"

namespace morphkit::cli {
namespace {

struct DiffSettings {
    fs::path before;
    fs::path after;
    std::optional<double> max_error_mm;
    PictureOptions picture;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("A", before, "The earlier rig");
        flags.path("B", after, "The later rig");
        flags.number("--max-error", max_error_mm, "MM",
                     "Exit 1 if a vertex is further off, or a shape is removed or renamed");
        common.declare_output(flags, "A .png of the most changed shapes, side by side and as heat");
        declare_picture(flags, picture);
        common.declare(flags);
    }
};

FileResult diff_rigs(Job& job, const DiffSettings& settings) {
    const fs::path& output = job.task.output;
    ReadOptions read = job.settings.read;
    read.convert_images = !output.empty();
    const Loaded before = job.load(settings.before, read), after = job.load(settings.after, read);
    job.stage("comparing");
    const Diff found =
        diff(before.asset, after.asset,
             {settings.max_error_mm.value_or(0),
              output.empty() ? std::nullopt : std::optional(settings.picture), job.hints_for(after.asset)});
    if (!output.empty()) job.files().add(output, found.picture.png);
    const bool is_judged = settings.max_error_mm.has_value();
    FileResult result{.exit_code = is_judged && !found.is_within_tolerance ? exit_findings : exit_done,
                      .text = headline(settings.before, settings.after) +
                              diff_text(found, is_judged, job.settings.verbose),
                      .json = diff_json(found)};
    result.json["against"] = settings.before.string();
    return result;
}

int run_diff(const Invocation& invocation) {
    const auto settings = settings_of<DiffSettings>(invocation);
    if (const fs::path& output = settings.common.output; !output.empty() && extension_of(output) != ".png")
        fail_usage("{}: the picture is written as .png", output.string());
    return run_one(invocation, settings.after, settings, diff_rigs);
}

} // namespace

Command diff_command() {
    return {"diff", "Show what changed between two rigs, in millimetres",
            "morphkit diff hero.fbx hero.glb -o changes.png", flags_of<DiffSettings>, run_diff};
}

} // namespace morphkit::cli
