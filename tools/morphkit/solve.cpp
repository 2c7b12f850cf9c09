#include "animate/edit_take.hpp"
#include "animation.hpp"
#include "core/fail.hpp"
#include "face/face.hpp"
#include "formats/points.hpp"
#include "geometry/transform.hpp"
#include "retargeting.hpp"
#include "solve/capture.hpp"
#include "solve/stand_in.hpp"

namespace morphkit::cli {
namespace {

struct SolveSettings {
    fs::path rig;
    fs::path cache;
    fs::path cache_mesh, landmarks;
    std::string name;
    RetargetMethod method = RetargetMethod::automatic;
    std::optional<double> fps;
    std::optional<double> metres_per_unit;
    SolveOptions options;
    AnimationSettings animation;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("RIG", rig, "A rig file or a shape folder");
        flags.path("CACHE", cache, "A .pc2 or .mdd file, or a folder of numbered OBJ or PLY frames");
        animation.options.max_error_mm = 0.02;
        animation.declare(flags);
        declare_fps(flags, fps, "Frames a second (default: an MDD's own times, or else 30)");
        declare_cache_unit(flags, metres_per_unit);
        flags.text("--name", name, "NAME", "Of the clip (default: the cache's)");
        flags.group("For a cache on another topology");
        flags.path("--cache-mesh", cache_mesh, "Its mesh at rest (default: the first frame of a folder)");
        declare_method(flags, method, "How that mesh is matched to the rig, as in retarget (default: auto)");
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

Json motion_json(const Mat4& matrix) {
    const Transform motion = decompose(matrix);
    const auto list = [](std::initializer_list<double> values) {
        Json numbers = Json::array();
        for (const double value : values) numbers.push_back(short_number(static_cast<float>(value)));
        return numbers;
    };
    const Vec3d t = motion.translation * mm_per_metre;
    return {{"translation_mm", list({t.x, t.y, t.z})},
            {"rotation", list({motion.rotation.x, motion.rotation.y, motion.rotation.z, motion.rotation.w})}};
}

void describe(const Solved& solved, bool lists_frames, FileResult& result) {
    double squares = 0, widest_deg = 0;
    for (std::size_t f = 0; f < solved.frames.size(); ++f) {
        const SolvedFrame& frame = solved.frames[f];
        squares += frame.residual_mm * frame.residual_mm;
        if (frame.jaw)
            widest_deg = std::max(widest_deg,
                                  2 * degrees_per_radian *
                                      std::acos(std::min(1.0, std::abs(decompose(*frame.jaw).rotation.w))));
        if (lists_frames)
            result.json["frames"].push_back({{"seconds", solved.take.times[f]},
                                             {"residual_mm", short_number(float(frame.residual_mm))},
                                             {"head", motion_json(frame.head)},
                                             {"jaw", frame.jaw ? motion_json(*frame.jaw) : Json()}});
    }
    const auto worst = std::ranges::max_element(solved.frames, {}, &SolvedFrame::residual_mm);
    const double rms_mm = std::sqrt(squares / static_cast<double>(solved.frames.size()));
    result.json.update({{"residual_mm", rms_mm}, {"worst_residual_mm", worst->residual_mm}});
    result.text += fmt::format("  residual {:.3f} mm RMS; {:.3f} mm in the worst frame, {}\n", rms_mm,
                               worst->residual_mm, worst - solved.frames.begin());
    if (worst->jaw)
        result.text += fmt::format(
            "  the jaw turns by up to {:.1f} degrees; --format json has its motion in each frame\n",
            widest_deg);
}

Solved solve_on_rig(const SolveSettings& settings, const Asset& asset, const FlatRig& rig,
                    const PointCache& cache, std::vector<Note>& notes) {
    const std::optional<Anatomy> anatomy = whole_asset_face(asset, settings.options.hints).anatomy;
    const Capture capture = capture_of(asset, rig, cache, settings.fps, settings.metres_per_unit, notes);
    return solve(rig, capture, anatomy ? jaw_vertices(rig, *anatomy, capture) : std::vector<std::uint32_t>(),
                 settings.options);
}

Solved solve_on_stand_in(const SolveSettings& settings, const Asset& rig, const PointCache& cache,
                         std::vector<Note>& notes) {
    const fs::path path = settings.cache_mesh.empty() ? cache.sources().front() : settings.cache_mesh;
    CommonSettings reading = settings.common;
    // Unless it has a unit of its own, the mesh has the cache's and not the rig's.
    reading.read.metres_per_unit = has_points_extension(path) ? settings.metres_per_unit : std::nullopt;
    const Loaded mesh = load(path, reading);
    settings.animation.check_output(mesh.sources);
    const Landmarks landmarks = settings.landmarks.empty() ? Landmarks{} : read_landmarks(settings.landmarks);
    const StandIn stand_in = stand_in_for(rig, mesh.asset, settings.method, landmarks);
    notes.push_back({Note::Kind::info, "cache/topology",
                     fmt::format("{} is taken as its mesh at rest, and matched to the rig by the method {}",
                                 path.filename().string(), name_of(stand_in.method))});
    const Capture capture =
        capture_of(mesh.asset, flatten(mesh.asset), cache, settings.fps, settings.metres_per_unit, notes);
    return solve(stand_in.rig, matched_points(capture, stand_in), stand_in.chin, settings.options);
}

FileResult solve_cache(const SolveSettings& settings) {
    Loaded loaded = load(settings.rig, settings.common);
    if (extension_of(settings.animation.output) != ".csv")
        note_unpacking(settings.rig, loaded, settings.common);
    const PointCache cache(settings.cache, settings.common.read.limits);
    std::ranges::copy(cache.sources(), std::back_inserter(loaded.sources));
    settings.animation.check_output(loaded.sources);
    const FlatRig rig = flatten(loaded.asset);
    std::vector<Note> notes;
    const bool is_foreign = !settings.cache_mesh.empty() ||
                            (fs::is_directory(settings.cache) && !fits_rig(loaded.asset, rig, cache));
    Solved solved = naming_file(settings.cache, [&] {
        return is_foreign ? solve_on_stand_in(settings, loaded.asset, cache, notes)
                          : solve_on_rig(settings, loaded.asset, rig, cache, notes);
    });
    for (const Note& note : notes) print_note(settings.cache, note, settings.common);
    solved.take.name =
        (settings.cache.has_filename() ? settings.cache : settings.cache.parent_path()).stem().string();
    if (!settings.name.empty()) solved.take.name = settings.name;
    AnimationSettings animation = settings.animation;
    // The clip should give back the cache's mesh, in which no joint turned.
    animation.options.turns_joints = false;
    FileResult result = save_takes(std::move(loaded.asset), {edited(solved.take, {})}, settings.rig,
                                   animation, settings.common);
    describe(solved, settings.common.format == "json", result);
    notes.insert(notes.begin(), loaded.notes.begin(), loaded.notes.end());
    result.json["notes"] = notes_json(notes);
    return result;
}

int run_solve(const Invocation& invocation) {
    const auto settings = settings_of<SolveSettings>(invocation);
    return run_once(settings.rig, settings.common, [&] { return solve_cache(settings); });
}

} // namespace

Command solve_command() {
    return {"solve", "Fit a rig's curves to a 4D point cache",
            "morphkit solve hero.fbx capture.pc2 --fps 60 -o solved.glb", flags_of<SolveSettings>, run_solve};
}

} // namespace morphkit::cli
