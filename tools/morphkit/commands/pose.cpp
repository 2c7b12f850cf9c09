#include "morphkit/pose.hpp"

#include "commands/wrinkle_settings.hpp"
#include "pipeline/runner.hpp"

namespace morphkit::cli {
namespace {

struct PoseSettings {
    fs::path input;
    PoseOptions options;
    fs::path face_cache;
    bool tension = false;
    TensionOptions tension_options;
    WrinkleSettings wrinkles;
    std::optional<std::uint32_t> map_px;
    bool each_shape = false;
    std::string mesh_extension;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("RIG", input, "A rig file or a shape folder");
        common.declare_output(flags, "An .obj, .ply, .glb or .pc2 file, or a folder").required();
        common.declare_engine(flags);
        flags.weights("--set", options.sliders, "The shapes' weights; with --clip, they replace the clip's");
        flags.text("--clip", options.clip, "NAME", "Play this clip, by name or number");
        flags.number("--time", options.seconds, "SECONDS", "One moment of the clip (default: all of it)");
        flags.choice<Skinning>("--skinning", options.skinning,
                               {{"linear", Skinning::linear}, {"dual-quaternion", Skinning::dual_quaternion}},
                               "How joints blend (default: linear, as in glTF)");
        flags.path("--cache", face_cache, "Add this cache's facial motion, turned with the body");
        declare_cache_scale(flags, options.scale,
                            "Frames a second for a whole clip, and of the cache (default: 30)");
        flags.group("Tension and wrinkles");
        flags.toggle("--tension", tension, "Write compression, stretch and their direction as colours");
        flags.number("--tension-range", tension_options.range, "STRAIN",
                     "The strain that gives full colour (default: 0.25)");
        wrinkles.declare(flags,
                         "Write wrinkles as normal maps: of a pose, a clip, or for a folder the whole rig");
        flags.count("--map-size", map_px,
                    "Pixels across a .png (default: 1024 for tension, 2048 for wrinkles)");
        flags.group("For an output folder");
        flags.toggle("--each-shape", each_shape,
                     "Write a shape folder (the default for a folder without --clip)");
        declare_shapes(flags, options.shapes, "In a shape folder, write");
        flags.choice<std::string>("--mesh-format", mesh_extension,
                                  {{"obj", ".obj"}, {"ply", ".ply"}, {"png", ".png"}},
                                  "The format of the files in an output folder (default: obj)");
        common.declare(flags);
    }

    std::string extension_in_folder() const {
        return !mesh_extension.empty() ? mesh_extension : wrinkles.is_on ? ".png" : ".obj";
    }
};

enum class Output { mesh, rig, frames, shape_folder, wrinkle_set };

Output output_of(const PoseSettings& settings) {
    const PoseOptions& options = settings.options;
    const fs::path& output = settings.common.output;
    const std::string extension = fs::is_directory(output) ? "" : extension_of(output);
    const bool is_moving = !options.clip.empty() || !settings.face_cache.empty(),
               is_whole_clip = is_moving && !options.seconds;
    if (options.seconds && !is_moving) fail_usage("--time needs --clip or --cache");
    const bool is_map = (extension.empty() ? settings.extension_in_folder() : extension) == ".png";
    if (settings.tension && settings.wrinkles.is_on) fail_usage("give either --tension or --wrinkles");
    if (is_map && !settings.tension && !settings.wrinkles.is_on)
        fail_usage("a .png is a map, and needs --tension or --wrinkles; `preview` draws pictures");
    if (!is_map && settings.wrinkles.is_on)
        fail_usage("--wrinkles writes normal maps: a .png, or a folder of them");
    if (extension.empty() && !is_moving && options.sliders.empty())
        return settings.wrinkles.is_on && !settings.each_shape && options.shapes.empty()
                   ? Output::wrinkle_set
                   : Output::shape_folder;
    if (settings.each_shape) fail_usage("--each-shape writes a folder, and takes neither --set nor --clip");
    if (!options.shapes.empty())
        fail_usage("--shapes chooses the files of a shape folder; --set poses shapes");
    if (is_whole_clip && (extension.empty() || extension == ".pc2")) return Output::frames;
    if (is_map && (is_whole_clip || extension.empty()))
        fail_usage("{}: the map of one pose is a .png, and those of a whole clip go into a folder",
                   output.string());
    if (is_whole_clip)
        fail_usage("{}: a whole clip is written as .pc2 or into a folder; give --time for one pose",
                   output.string());
    if (extension == ".obj" || extension == ".ply" || extension == ".png") return Output::mesh;
    if (extension.empty() || extension == ".pc2")
        fail_usage("{}: one pose is written as .obj, .ply or .glb; a .pc2 cache needs --clip without --time",
                   output.string());
    return Output::rig;
}

FileResult write_wrinkle_set(Job& job, const Asset& asset, const PoseOptions& options) {
    const WrittenWrinkles set =
        write_wrinkles(job.files(), job.task.output, asset, *options.wrinkles, options.hints);
    job.note(set.notes);
    return {.text =
                headline(job.task.input, job.task.output,
                         fmt::format("{} and {}; over {} they are {:.1f} degrees from the exact maps, whose "
                                     "relief is {:.1f} degrees",
                                     counted(set.maps, "normal map"), counted(set.regions, "region"),
                                     counted(set.expressions, "expression"), set.error_deg, set.relief_deg)),
            .json = {{"output", job.task.output.string()},
                     {"maps", set.maps},
                     {"regions", set.regions},
                     {"expressions", set.expressions},
                     {"error_deg", set.error_deg},
                     {"relief_deg", set.relief_deg}}};
}

FileResult write_poses(Job& job, const PoseSettings& settings) {
    const Output kind = output_of(settings);
    const fs::path& output = job.task.output;
    const Asset asset =
        (kind == Output::rig || settings.wrinkles.is_on ? job.load() : job.load_geometry()).asset;
    PoseOptions options = settings.options;
    options.hints = job.settings.hints;
    if (settings.tension) options.tension = settings.tension_options;
    options.wrinkles = settings.wrinkles.chosen();
    if (options.wrinkles) options.wrinkles->map_px = settings.map_px;
    if (options.tension && settings.map_px) options.tension->map_px = *settings.map_px;
    if (!settings.face_cache.empty()) options.face_cache = job.open_cache(settings.face_cache);
    job.stage("posing");
    WrittenPoses written{1};
    switch (kind) {
    case Output::wrinkle_set: return write_wrinkle_set(job, asset, options);
    case Output::mesh: written = write_pose(job.files(), output, asset, options); break;
    case Output::rig: job.write(freeze(asset, options)); break;
    case Output::frames:
        written = write_frames(job.files(), output, asset, options, settings.extension_in_folder());
        break;
    case Output::shape_folder:
        written = write_shapes(job.files(), output, asset, options, settings.extension_in_folder());
    }
    job.note(settings.face_cache, written.notes);
    job.note(written.rig_notes);
    return {.text = headline(job.task.input, output, counted(written.count, "pose")),
            .json = {{"output", output.string()}, {"poses", written.count}}};
}

int run_pose(const Invocation& invocation) {
    const auto settings = settings_of<PoseSettings>(invocation);
    settings.wrinkles.check(invocation);
    output_of(settings);
    return run_one(invocation, settings.input, settings, write_poses);
}

} // namespace

Command pose_command() {
    return {"pose",
            "Write a pose, a clip or every shape as meshes or a point cache",
            {"hero.glb --set jawOpen=0.5 -o open.obj", "hero.glb --clip Take1 -o take.pc2"},
            "output set clip time fps",
            flags_of<PoseSettings>,
            run_pose};
}

} // namespace morphkit::cli
