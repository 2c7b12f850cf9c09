#include "morphkit/solve.hpp"

#include "commands/animation.hpp"
#include "report/solve_report.hpp"

namespace morphkit::cli {
namespace {

struct SolveSettings {
    fs::path rig;
    fs::path cache;
    fs::path cache_mesh, landmarks;
    std::string name;
    SolveOptions options;
    std::optional<double> max_error_mm;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("RIG", rig, "A rig file or a shape folder");
        flags.path("CACHE", cache, "A .pc2, .mdd or .abc file, or a folder of numbered frames");
        declare_animation(flags, max_error_mm, "0.02", common);
        declare_cache_scale(flags, options.scale,
                            "Frames a second (default: an MDD's own times, or else 30)");
        flags.text("--name", name, "NAME", "The clip's name (default: the cache's)");
        flags.group("For a cache on another topology");
        flags.path("--cache-mesh", cache_mesh, "Its mesh at rest (default: the first frame of a folder)");
        declare_method(flags, options.method,
                       "How that mesh is matched to the rig, as in retarget (default: auto)");
        flags.path("--landmarks", landmarks, "Places on that mesh that override those found");
        flags.group("Clean-up (1 suits the cache's noise; 0 turns it off)");
        flags.number("--smoothness", options.smoothness, "FACTOR",
                     "How strongly to suppress jitter (default: 1)");
        flags.number("--sparsity", options.sparsity, "FACTOR",
                     "How strongly to suppress weights that explain little (default: 1)");
        flags.number("--opposition", options.opposition, "FACTOR",
                     "How strongly to keep opposite shapes from being on together (default: 1)");
        common.declare(flags);
    }
};

FileResult solve_cache(Job& job, const SolveSettings& settings) {
    Loaded loaded = job.load();
    const PointCache cache = job.open_cache(settings.cache);
    SolveOptions options = settings.options;
    options.hints = job.hints_for(loaded.asset);
    if (!settings.cache_mesh.empty()) {
        Loaded mesh = read_cache_mesh(settings.cache_mesh, options.scale, job.settings.read);
        job.note(settings.cache_mesh, mesh.notes);
        job.add_sources(mesh.sources);
        options.cache_mesh = std::move(mesh.asset);
    }
    if (!settings.landmarks.empty()) options.landmarks = read_landmarks(settings.landmarks);
    job.stage("solving");
    Solved solved = naming_file(settings.cache, [&] { return solve(loaded.asset, cache, options); });
    if (settings.max_error_mm) solved.playback.max_error_mm = settings.max_error_mm;
    if (solved.method)
        solved.notes.push_back(
            {Note::Kind::info, "cache/topology",
             fmt::format(
                 "{} is taken as its mesh at rest, and matched to the rig by the method {}",
                 (options.cache_mesh ? settings.cache_mesh : cache.frame_files().front()).filename().string(),
                 name_of(*solved.method))});
    job.note(settings.cache, solved.notes);
    if (!settings.name.empty()) solved.take.name = settings.name;
    FileResult result = save_takes(job, std::move(loaded.asset), {solved.take}, solved.playback);
    result.text += report_solve(solved, job.settings.format == "json", result.json);
    return result;
}

int run_solve(const Invocation& invocation) {
    const auto settings = settings_of<SolveSettings>(invocation);
    return run_one(invocation, settings.rig, settings, solve_cache);
}

} // namespace

Command solve_command() {
    return {"solve",
            "Fit a rig's curves to a 4D point cache",
            {"hero.fbx capture.pc2 --fps 60 -o solved.glb", "hero.fbx frames/ -o solved.csv"},
            "output fps cache-unit html",
            flags_of<SolveSettings>,
            run_solve};
}

} // namespace morphkit::cli
