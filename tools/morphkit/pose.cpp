#include "pipeline/pose.hpp"

#include <set>

#include "animation.hpp"
#include "bones/driver.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/shape_folder.hpp"
#include "formats/write_mesh.hpp"
#include "report/tiles.hpp"
#include "rig/curves.hpp"
#include "solve/capture.hpp"
#include "solve/face_cache.hpp"

namespace morphkit::cli {
namespace {

struct PoseSettings {
    fs::path input;
    fs::path output;
    std::vector<Slider> sliders;
    std::string clip;
    std::optional<double> seconds;
    std::optional<double> fps;
    Skinning skinning = Skinning::linear;
    fs::path face_cache;
    std::optional<double> metres_per_unit;
    bool tension = false;
    TensionOptions tension_options;
    bool each_shape = false;
    std::string mesh_extension = ".obj";
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("RIG", input, "A rig file or a shape folder");
        flags.path("-o,--output", output, "An .obj, .ply, .glb or .pc2 file, or a folder").is_required = true;
        flags.weights("--set", sliders, "The shapes' weights; with --clip, they replace the clip's");
        flags.text("--clip", clip, "NAME", "Play this clip, by name or number");
        flags.number("--time", seconds, "SECONDS", "One moment of the clip (default: all of it)");
        declare_fps(flags, fps, "Frames a second for a whole clip, and of a face cache (default: 30)");
        flags.choice<Skinning>("--skinning", skinning,
                               {{"linear", Skinning::linear}, {"dual-quaternion", Skinning::dual_quaternion}},
                               "How joints blend (default: linear, as in glTF)");
        flags.path("--face-cache", face_cache, "Add this cache's facial motion, turned with the body");
        declare_cache_unit(flags, metres_per_unit);
        flags.toggle("--tension", tension, "Write compression, stretch and their direction as colours");
        flags.number("--tension-range", tension_options.range, "STRAIN",
                     "The strain that gives full colour (default: 0.25)");
        flags.count("--map-size", tension_options.map_px, "Pixels across a .png tension map (default: 1024)");
        flags.toggle("--each-shape", each_shape,
                     "Write a shape folder (the default for a folder without --clip)");
        flags.choice<std::string>("--mesh-format", mesh_extension,
                                  {{"obj", ".obj"}, {"ply", ".ply"}, {"png", ".png"}},
                                  "Of the files in a folder (default: obj)");
        common.declare(flags);
    }
};

enum class Output { mesh, gltf, cache, sequence, shape_folder };

Output output_of(const PoseSettings& settings) {
    const std::string extension = fs::is_directory(settings.output) ? "" : extension_of(settings.output);
    const bool is_moving = !settings.clip.empty() || !settings.face_cache.empty(),
               is_whole_clip = is_moving && !settings.seconds;
    if (settings.seconds && !is_moving) fail("--time needs --clip or --face-cache");
    if ((extension.empty() ? settings.mesh_extension : extension) == ".png" && !settings.tension)
        fail("a .png is a tension map, and needs --tension; `preview` draws pictures");
    if (settings.tension_options.range == 0) fail("--tension-range must be above zero");
    if (settings.tension_options.map_px == 0 || settings.tension_options.map_px > 8192)
        fail("--map-size must be from 1 to 8192");
    if (extension.empty() && is_whole_clip && !settings.each_shape) return Output::sequence;
    if (extension.empty() && !is_moving && settings.sliders.empty()) return Output::shape_folder;
    if (settings.each_shape) fail("--each-shape writes a folder, and takes neither --set nor --clip");
    if (extension == ".pc2" && settings.tension)
        fail("a .pc2 cache has no room for tension; write a folder of frames");
    if (extension == ".pc2" && is_whole_clip) return Output::cache;
    if (is_whole_clip)
        fail("{}: a whole clip is written as .pc2 or into a folder; give --time for one pose",
             settings.output.string());
    if (extension == ".obj" || extension == ".ply" || extension == ".png") return Output::mesh;
    if (extension != ".glb" && extension != ".gltf")
        fail("{}: one pose is written as .obj, .ply or .glb; a .pc2 cache needs --clip without --time",
             settings.output.string());
    if (!settings.face_cache.empty()) fail("--face-cache is written as .obj, .ply or .pc2");
    return Output::gltf;
}

/// A folder is read back whole, so what an earlier run left would pass for part of this one.
void refuse_leftovers(const fs::path& folder, std::span<const fs::path> files) {
    const std::set<fs::path> written(files.begin(), files.end());
    for (const fs::path& old : mesh_files_in(folder))
        if (!written.contains(old))
            fail("{}: it holds {}, which this would not replace; empty the folder, or choose another",
                 folder.string(), old.filename().string());
}

FileResult write_poses(const PoseSettings& settings, Output output) {
    Loaded loaded = load(settings.input, settings.common);
    const Asset& asset = loaded.asset;
    const FlatRig rig = flatten(asset);
    if (rig.positions.empty()) fail("there is no geometry to pose");
    const PointLayout layout = point_layout(asset, rig);
    const Clip* clip = settings.clip.empty() ? nullptr : &find_clip(asset, settings.clip);
    const double fps = settings.fps.value_or(30);
    std::optional<PointCache> cache;
    std::optional<Capture> face;
    if (!settings.face_cache.empty()) {
        std::ranges::copy(cache.emplace(settings.face_cache, settings.common.read.limits).sources(),
                          std::back_inserter(loaded.sources));
        face = naming_file(settings.face_cache, [&] {
            return capture_of(asset, rig, *cache, settings.fps, settings.metres_per_unit, loaded.notes);
        });
    }
    const auto time_of = [&](std::size_t i) {
        return settings.seconds.value_or(static_cast<double>(i) / fps);
    };
    // Shapes that are on joints are set on a stand-in that has them as shapes.
    const std::optional<bones::Driver> driver = clip == nullptr ? bones::Driver::of(asset) : std::nullopt;
    if (clip != nullptr && !settings.sliders.empty() && !bones::shape_poses(asset).empty())
        fail("its shapes are on joints, so --set cannot change a clip");
    const Asset& shaped = driver ? driver->shaped() : asset;
    const FlatRig& shapes = driver ? driver->shaped_rig() : rig;
    const auto pose_of = [&](std::size_t i) {
        Pose pose = output == Output::shape_folder ? shape_pose(shaped, shapes, static_cast<int>(i) - 1)
                    : clip != nullptr              ? pose_at(asset, *clip, time_of(i))
                                                   : neutral_pose(shaped);
        apply_sliders(shaped, shapes, settings.sliders, pose);
        return driver ? driver->on_joints(pose) : pose;
    };
    const auto positions_of = [&](std::size_t i) {
        return face ? posed_with_face(asset, rig, layout, pose_of(i), *face, time_of(i), settings.skinning)
                    : posed_positions(asset, rig, pose_of(i), settings.skinning);
    };
    const std::size_t frames =
        frame_count(std::max(clip != nullptr ? duration(*clip) : 0, face ? face->times.back() : 0), fps);
    const std::vector<fs::path> files =
        output == Output::sequence ? sequence_files(settings.output, frames, settings.mesh_extension)
        : output == Output::shape_folder
            ? shape_folder_files(settings.output, shapes, settings.mesh_extension)
            : std::vector{settings.output};
    refuse_to_overwrite(files, loaded.sources);
    if (output == Output::sequence || output == Output::shape_folder)
        refuse_leftovers(settings.output, files);
    if (settings.seconds > static_cast<double>(frames) / fps)
        fail("--time {:g} is past the end, at {:.2f} s", *settings.seconds,
             static_cast<double>(frames - 1) / fps);
    if (output == Output::cache) {
        write_pc2(settings.output, layout.vertex_of_point.size(), frames,
                  [&](std::size_t i) { return points_of(layout, positions_of(i)); });
    } else if (output == Output::gltf) {
        Asset still = frozen(asset, pose_of(0));
        if (settings.skinning == Skinning::dual_quaternion) imitate_dual_quaternions(still);
        if (settings.tension)
            paint_vertices(still, rig,
                           tension_colours(asset, rig, positions_of(0), settings.tension_options));
        write_asset(still, settings.output);
    } else {
        write_meshes(asset, rig, files, positions_of,
                     settings.tension ? std::optional(settings.tension_options) : std::nullopt);
    }
    const std::size_t poses = output == Output::cache ? frames : files.size();
    return {.text = printable(fmt::format("{} -> {}: {}", settings.input.string(), settings.output.string(),
                                          counted(poses, "pose"))) +
                    "\n",
            .json = {
                {"output", settings.output.string()}, {"poses", poses}, {"notes", notes_json(loaded.notes)}}};
}

int run_pose(const Invocation& invocation) {
    const auto settings = settings_of<PoseSettings>(invocation);
    const Output output = output_of(settings);
    return run_once(settings.input, settings.common, [&] { return write_poses(settings, output); });
}

} // namespace

Command pose_command() {
    return {"pose", "Write a pose, a clip or every shape as meshes or a point cache",
            "morphkit pose hero.glb --set jawOpen=0.5 -o open.obj\n  morphkit pose hero.glb --clip Take1 -o "
            "take.pc2",
            flags_of<PoseSettings>, run_pose};
}

} // namespace morphkit::cli
