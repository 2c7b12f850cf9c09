#include "pipeline/pose.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "report/tiles.hpp"
#include "results.hpp"
#include "rig/curves.hpp"

namespace morphkit::cli {
namespace {

struct PoseSettings {
    fs::path input;
    fs::path output;
    std::vector<Slider> sliders;
    std::string clip;
    std::optional<double> seconds;
    double fps = 30;
    bool each_shape = false;
    std::string mesh_extension = ".obj";
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("RIG", input, "A rig file or a shape folder");
        flags.path("-o,--output", output, "An .obj, .ply, .glb or .pc2 file, or a folder").is_required = true;
        flags.weights("--set", sliders, "The shapes' weights; with --clip, they replace the clip's");
        flags.text("--clip", clip, "NAME", "Play this clip, by name or number");
        flags.number("--time", seconds, "SECONDS", "One moment of the clip (default: all of it)");
        flags.number("--fps", fps, "RATE", "Frames a second for a whole clip (default: 30)");
        flags.toggle("--each-shape", each_shape,
                     "Write a shape folder (the default for a folder without --clip)");
        flags.choice<std::string>("--mesh-format", mesh_extension, {{"obj", ".obj"}, {"ply", ".ply"}},
                                  "Of the files in a folder (default: obj)");
        common.declare(flags);
    }
};

enum class Output { mesh, gltf, cache, sequence, shape_folder };

Output output_of(const PoseSettings& settings) {
    const std::string extension = fs::is_directory(settings.output) ? "" : extension_of(settings.output);
    const bool is_whole_clip = !settings.clip.empty() && !settings.seconds;
    if (settings.seconds && settings.clip.empty()) fail("--time needs --clip");
    if (settings.fps == 0) fail("--fps must be above zero");
    if (extension.empty() && is_whole_clip && !settings.each_shape) return Output::sequence;
    if (extension.empty() && settings.clip.empty() && settings.sliders.empty()) return Output::shape_folder;
    if (settings.each_shape) fail("--each-shape writes a folder, and takes neither --set nor --clip");
    if (extension == ".pc2" && is_whole_clip) return Output::cache;
    if (is_whole_clip)
        fail("{}: a whole clip is written as .pc2 or into a folder; give --time for one pose",
             settings.output.string());
    if (extension == ".obj" || extension == ".ply") return Output::mesh;
    if (extension == ".glb" || extension == ".gltf") return Output::gltf;
    fail("{}: one pose is written as .obj, .ply or .glb; a .pc2 cache needs --clip without --time",
         settings.output.string());
}

FileResult write_poses(const PoseSettings& settings, Output output) {
    const Loaded loaded = load(settings.input, settings.common);
    const Asset& asset = loaded.asset;
    const FlatRig rig = flatten(asset);
    if (rig.positions.empty()) fail("there is no geometry to pose");
    const Clip* clip = settings.clip.empty() ? nullptr : &find_clip(asset, settings.clip);
    const auto pose_at_time = [&](double seconds) {
        Pose pose = clip != nullptr ? pose_at(asset, *clip, seconds) : neutral_pose(asset);
        apply_sliders(asset, rig, settings.sliders, pose);
        return pose;
    };
    const Frames frames{clip != nullptr ? duration(*clip) : 0, settings.fps, pose_at_time};
    const std::vector<fs::path> files =
        output == Output::sequence       ? sequence_files(settings.output, frames, settings.mesh_extension)
        : output == Output::shape_folder ? shape_folder_files(settings.output, rig, settings.mesh_extension)
                                         : std::vector{settings.output};
    refuse_to_overwrite(files, loaded.sources);
    switch (output) {
    case Output::mesh:
        write_meshes(asset, rig, files,
                     [&](std::size_t) { return pose_at_time(settings.seconds.value_or(0)); });
        break;
    case Output::gltf:
        write_asset(frozen(asset, pose_at_time(settings.seconds.value_or(0))), settings.output);
        break;
    case Output::cache: write_cache(asset, rig, frames, settings.output); break;
    case Output::sequence: write_meshes(asset, rig, files, [&](std::size_t i) { return frames[i]; }); break;
    case Output::shape_folder:
        write_meshes(asset, rig, files,
                     [&](std::size_t i) { return shape_pose(asset, rig, static_cast<int>(i) - 1); });
        break;
    }
    const std::size_t poses = output == Output::cache ? frames.count() : files.size();
    return {.text = printable(fmt::format("{} -> {}: {}", settings.input.string(), settings.output.string(),
                                          counted(poses, "pose"))) +
                    "\n",
            .json = {
                {"output", settings.output.string()}, {"poses", poses}, {"notes", notes_json(loaded.notes)}}};
}

int run(const Invocation& invocation) {
    const auto settings = settings_of<PoseSettings>(invocation);
    const Output output = output_of(settings);
    return run_once(settings.input, settings.common, [&] { return write_poses(settings, output); });
}

} // namespace

Command pose_command() {
    return {"pose", "Write a pose, a clip or every shape as meshes or a point cache",
            "morphkit pose hero.glb --set jawOpen=0.5 -o open.obj\n  morphkit pose hero.glb --clip Take1 -o "
            "take.pc2",
            flags_of<PoseSettings>, run};
}

} // namespace morphkit::cli
