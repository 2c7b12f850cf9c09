#include "morphkit/pose.hpp"

#include "pipeline/runner.hpp"

namespace morphkit::cli {
namespace {

struct PoseSettings {
    fs::path input;
    PoseOptions options;
    fs::path face_cache;
    bool tension = false;
    TensionOptions tension_options;
    bool each_shape = false;
    std::string mesh_extension = ".obj";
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
        flags.toggle("--tension", tension, "Write compression, stretch and their direction as colours");
        flags.number("--tension-range", tension_options.range, "STRAIN",
                     "The strain that gives full colour (default: 0.25)");
        flags.count("--map-size", tension_options.map_px, "Pixels across a .png tension map (default: 1024)");
        flags.toggle("--each-shape", each_shape,
                     "Write a shape folder (the default for a folder without --clip)");
        declare_shapes(flags, options.shapes, "In a shape folder, write");
        flags.choice<std::string>("--mesh-format", mesh_extension,
                                  {{"obj", ".obj"}, {"ply", ".ply"}, {"png", ".png"}},
                                  "Of the files in a folder (default: obj)");
        common.declare(flags);
    }
};

enum class Output { mesh, rig, frames, shape_folder };

Output output_of(const PoseSettings& settings) {
    const PoseOptions& options = settings.options;
    const fs::path& output = settings.common.output;
    const std::string extension = fs::is_directory(output) ? "" : extension_of(output);
    const bool is_moving = !options.clip.empty() || !settings.face_cache.empty(),
               is_whole_clip = is_moving && !options.seconds;
    if (options.seconds && !is_moving) fail_usage("--time needs --clip or --cache");
    if ((extension.empty() ? settings.mesh_extension : extension) == ".png" && !settings.tension)
        fail_usage("a .png is a tension map, and needs --tension; `preview` draws pictures");
    if (extension.empty() && !is_moving && options.sliders.empty()) return Output::shape_folder;
    if (settings.each_shape) fail_usage("--each-shape writes a folder, and takes neither --set nor --clip");
    if (!options.shapes.empty())
        fail_usage("--shapes chooses the files of a shape folder; --set poses shapes");
    if (is_whole_clip && (extension.empty() || extension == ".pc2")) return Output::frames;
    if (is_whole_clip)
        fail_usage("{}: a whole clip is written as .pc2 or into a folder; give --time for one pose",
                   output.string());
    if (extension == ".obj" || extension == ".ply" || extension == ".png") return Output::mesh;
    if (extension.empty() || extension == ".pc2")
        fail_usage("{}: one pose is written as .obj, .ply or .glb; a .pc2 cache needs --clip without --time",
                   output.string());
    return Output::rig;
}

FileResult write_poses(Job& job, const PoseSettings& settings) {
    const Output kind = output_of(settings);
    const fs::path& output = job.task.output;
    const Asset asset = (kind == Output::rig ? job.load() : job.load_geometry()).asset;
    PoseOptions options = settings.options;
    options.hints = job.settings.hints;
    if (settings.tension) options.tension = settings.tension_options;
    if (!settings.face_cache.empty()) options.face_cache = job.open_cache(settings.face_cache);
    job.stage("posing");
    WrittenPoses written{1};
    switch (kind) {
    case Output::mesh: written = write_pose(job.files(), output, asset, options); break;
    case Output::rig: job.write(freeze(asset, options)); break;
    case Output::frames:
        written = write_frames(job.files(), output, asset, options, settings.mesh_extension);
        break;
    case Output::shape_folder:
        written = write_shapes(job.files(), output, asset, options, settings.mesh_extension);
    }
    job.note(settings.face_cache, written.notes);
    return {.text = headline(job.task.input, output, counted(written.count, "pose")),
            .json = {{"output", output.string()}, {"poses", written.count}}};
}

int run_pose(const Invocation& invocation) {
    const auto settings = settings_of<PoseSettings>(invocation);
    output_of(settings);
    return run_one(invocation, settings.input, settings, write_poses);
}

} // namespace

Command pose_command() {
    return {"pose", "Write a pose, a clip or every shape as meshes or a point cache",
            "morphkit pose hero.glb --set jawOpen=0.5 -o open.obj\n  morphkit pose hero.glb --clip Take1 -o "
            "take.pc2",
            flags_of<PoseSettings>, run_pose};
}

} // namespace morphkit::cli
