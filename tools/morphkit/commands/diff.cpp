#include "morphkit/diff.hpp"

#include "pipeline/runner.hpp"
#include "pipeline/terminal.hpp"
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
        flags.path("A", before, "The earlier rig, or a tree of them");
        flags.path("B", after, "The later rig, or tree");
        flags.number("--max-error", max_error_mm, "MM",
                     "Exit 1 if a vertex is further off, a shape is removed or renamed, or the skeleton, "
                     "weights, UVs or normals differ");
        common.declare_output(flags, "A .png of the most changed shapes, or for trees a folder of them");
        declare_picture(flags, picture);
        declare_clay(flags, picture.is_clay);
        common.declare(flags);
    }
};

/// In a pair of trees, a rig that only one has.
FileResult lone_rig(const Task& task, bool is_judged) {
    const char* status = task.earlier ? "removed" : "added";
    return {.exit_code = is_judged && task.earlier ? exit_findings : exit_done,
            .text = printable(fmt::format("{}: {}", task.input.string(), status)) + "\n",
            .json = {{"status", status}}};
}

FileResult diff_rigs(Job& job, const DiffSettings& settings) {
    const Task& task = job.task;
    const bool is_judged = settings.max_error_mm.has_value();
    if (!task.is_named &&
        (!task.earlier || (task.earlier == task.input && settings.before != settings.after)))
        return lone_rig(task, is_judged);
    const fs::path earlier = task.earlier.value_or(settings.before);
    const Loaded before = job.load(earlier, job.settings.read), after = job.load();
    job.stage("comparing");
    const Diff found = diff(before.asset, after.asset,
                            {settings.max_error_mm.value_or(0),
                             task.output.empty() ? std::nullopt : std::optional(settings.picture),
                             job.hints_for(after.asset)});
    const bool is_brief = !task.is_named && is_unchanged(found);
    if (!found.picture.png.empty() && !is_brief) job.files().add(task.output, found.picture.png);
    FileResult result{.exit_code = is_judged && !found.is_within_tolerance ? exit_findings : exit_done,
                      .text = is_brief ? headline(earlier, task.input, "same")
                                       : headline(earlier, task.input) +
                                             diff_text(found, is_judged, job.settings.verbose),
                      .json = diff_json(found)};
    result.json.update({{"against", earlier.string()}, {"status", is_unchanged(found) ? "same" : "changed"}});
    return result;
}

int diff_trees(const Invocation& invocation, const DiffSettings& settings) {
    const CommonSettings& common = settings.common;
    if (extension_of(common.output) == ".png")
        fail_usage("{}: for two trees, the output is a folder", common.output.string());
    const std::vector<FileResult> results = run_tasks(
        invocation, std::bind_front(plan_pairs, settings.before, settings.after), settings, diff_rigs);
    const int exit_code = print_results(results, common);
    const auto count = [&](const char* status) {
        return std::ranges::count_if(results, [&](const FileResult& result) {
            return result.json.value("status", "failed") == status;
        });
    };
    if (common.format == "text" && !common.quiet)
        print_result(fmt::format("{}: {} same, {} changed, {} added, {} removed, {} failed\n",
                                 counted(results.size(), "rig"), count("same"), count("changed"),
                                 count("added"), count("removed"), count("failed")));
    return exit_code;
}

int run_diff(const Invocation& invocation) {
    const auto settings = settings_of<DiffSettings>(invocation);
    if (is_tree(settings.before, settings.common.read) && is_tree(settings.after, settings.common.read))
        return diff_trees(invocation, settings);
    if (const fs::path& output = settings.common.output; !output.empty() && extension_of(output) != ".png")
        fail_usage("{}: the picture is written as .png", output.string());
    return run_one(invocation, settings.after, settings, diff_rigs);
}

} // namespace

Command diff_command() {
    return {"diff",
            "Show what changed between two rigs, in millimetres",
            {"hero.fbx hero.glb -o changes.png", "hero.fbx hero.min.glb --max-error 0.1"},
            "output max-error",
            flags_of<DiffSettings>,
            run_diff};
}

} // namespace morphkit::cli
