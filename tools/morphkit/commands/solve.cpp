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
    // The clip should give back the cache's mesh, in which no joint turned.
    AnimateOptions animation{.max_error_mm = 0.02, .turns_joints = false};
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("RIG", rig, "A rig file or a shape folder");
        flags.path("CACHE", cache, "A .pc2 or .mdd file, or a folder of numbered OBJ or PLY frames");
        declare_animation(flags, animation, common);
        declare_cache_scale(flags, options.scale,
                            "Frames a second (default: an MDD's own times, or else 30)");
        flags.text("--name", name, "NAME", "Of the clip (default: the cache's)");
        flags.group("For a cache on another topology");
        flags.path("--cache-mesh", cache_mesh, "Its mesh at rest (default: the first frame of a folder)");
        declare_method(flags, options.method,
                       "How that mesh is matched to the rig, as in retarget (default: auto)");
        flags.path("--landmarks", landmarks, "Places on that mesh that override those found");
        flags.group("Terms, as multiples of what suits the cache's noise");
        flags.number("--smoothness", options.smoothness, "FACTOR", "Against jitter (default: 1)");
        flags.number("--sparsity", options.sparsity, "FACTOR",
                     "Against weights that explain little (default: 1)");
        flags.number("--opposition", options.opposition, "FACTOR",
                     "Against opposite shapes being on together (default: 1)");
        common.declare(flags);
    }
};

Solved solve_on_other_topology(Job& job, const SolveSettings& settings, const Asset& rig,
                               const PointCache& cache, SolveOptions options) {
    const fs::path path = settings.cache_mesh.empty() ? cache.frame_files().front() : settings.cache_mesh;
    ReadOptions read = job.settings.read;
    // Unless it has a unit of its own, the mesh has the cache's and not the rig's.
    const bool has_no_unit = extension_of(path) != ".fbx" && extension_of(path) != ".glb" &&
                             extension_of(path) != ".gltf" && extension_of(path) != ".vrm" &&
                             extension_of(path) != ".dae";
    read.metres_per_unit = has_no_unit ? options.scale.metres_per_unit : std::nullopt;
    const Loaded mesh = job.load(path, read);
    if (!settings.landmarks.empty()) options.landmarks = read_landmarks(settings.landmarks);
    job.stage("solving");
    Solved solved = solve(rig, cache, mesh.asset, options);
    solved.notes.insert(
        solved.notes.begin(),
        {Note::Kind::info, "cache/topology",
         fmt::format("{} is taken as its mesh at rest, and matched to the rig by the method {}",
                     path.filename().string(), name_of(solved.method.value_or(options.method)))});
    return solved;
}

FileResult solve_cache(Job& job, const SolveSettings& settings) {
    Loaded loaded = job.load();
    const PointCache cache = job.open_cache(settings.cache);
    SolveOptions options = settings.options;
    options.hints = job.hints_for(loaded.asset);
    const bool is_foreign =
        !settings.cache_mesh.empty() || (fs::is_directory(settings.cache) && !fits_rig(loaded.asset, cache));
    job.stage("solving");
    Solved solved = naming_file(settings.cache, [&] {
        return is_foreign ? solve_on_other_topology(job, settings, loaded.asset, cache, options)
                          : solve(loaded.asset, cache, options);
    });
    job.note(settings.cache, solved.notes);
    if (!settings.name.empty()) solved.take.name = settings.name;
    FileResult result = save_takes(job, std::move(loaded.asset), {solved.take}, settings.animation);
    result.text += report_solve(solved, job.settings.format == "json", result.json);
    return result;
}

int run_solve(const Invocation& invocation) {
    const auto settings = settings_of<SolveSettings>(invocation);
    return run_one(invocation, settings.rig, settings, solve_cache);
}

} // namespace

Command solve_command() {
    return {"solve", "Fit a rig's curves to a 4D point cache",
            "morphkit solve hero.fbx capture.pc2 --fps 60 -o solved.glb", flags_of<SolveSettings>, run_solve};
}

} // namespace morphkit::cli
