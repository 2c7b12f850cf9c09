#include "morphkit/pose.hpp"

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "face/wrinkles/wrinkle_baker.hpp"
#include "io/capture.hpp"
#include "io/write_mesh.hpp"
#include "model/hybrid/driver.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/sliders.hpp"
#include "ops/pose/face_cache.hpp"
#include "ops/pose/still.hpp"

namespace morphkit {
namespace {

constexpr double default_fps = 30;
constexpr std::uint32_t widest_map_px = 8192;

void check_tension(const TensionOptions& tension) {
    if (!(tension.range > 0)) fail(ErrorCode::invalid_options, "the range of tension must be above zero");
    if (tension.map_px == 0 || tension.map_px > widest_map_px)
        fail(ErrorCode::invalid_options, "a tension map's size must be from 1 to {}", widest_map_px);
}

void refuse_wrinkles(const PoseOptions& options) {
    if (options.wrinkles)
        fail(ErrorCode::invalid_options, "wrinkles are normal maps, and are written as .png");
}

/// The poses that the options ask for. The asset and the options must outlive it.
class Poser {
public:
    Poser(const Asset& asset, const PoseOptions& options)
        : asset_(asset), options_(options), rig_(flatten(asset)),
          fps_(options.scale.fps.value_or(default_fps)) {
        if (options.tension) check_tension(*options.tension);
        if (options.tension && options.wrinkles)
            fail(ErrorCode::invalid_options, "one map holds either tension or wrinkles; choose one");
        if (rig_.positions.empty()) fail("there is no geometry to pose");
        layout_ = point_layout(asset, rig_);
        if (options.clip.empty())
            driver_ = bones::Driver::of(asset);
        else
            clip_ = &find_clip(asset, options.clip);
        if (clip_ != nullptr && !options.sliders.empty() && !shape_poses(asset).empty())
            fail(ErrorCode::invalid_options, "its shapes are on joints, so sliders cannot change a clip");
        if (options.face_cache)
            face_ = naming_file(options.face_cache->path(), [&] {
                return capture_of(asset, rig_, *options.face_cache, options.scale.fps,
                                  options.scale.metres_per_unit, notes_);
            });
        frames_ = frame_count(
            std::max(clip_ != nullptr ? duration(*clip_) : 0, face_ ? face_->times.back() : 0), fps_);
        if (options.seconds > time_of(frames_))
            fail(ErrorCode::invalid_options, "the time {:g} is past the end, at {:.2f} s", *options.seconds,
                 time_of(frames_ - 1));
    }

    const FlatRig& rig() const { return rig_; }
    const PointLayout& layout() const { return layout_; }
    const std::vector<Note>& notes() const { return notes_; }
    std::size_t frames() const { return frames_; }
    double time_of(std::size_t frame) const { return static_cast<double>(frame) / fps_; }

    /// With the shapes that are on joints as shapes again.
    const Asset& shaped() const { return driver_ ? driver_->shaped() : asset_; }
    const FlatRig& shaped_rig() const { return driver_ ? driver_->shaped_rig() : rig_; }

    Pose pose(double seconds) const {
        if (clip_ != nullptr) return with_sliders(pose_at(asset_, *clip_, seconds));
        // A cache holds the whole face, with whatever was on at rest.
        return with_sliders(face_ ? neutral_pose(shaped()) : default_pose(shaped()));
    }

    std::vector<Vec3> positions(double seconds) const {
        return face_
                   ? posed_with_face(asset_, rig_, layout_, pose(seconds), *face_, seconds, options_.skinning)
                   : posed_positions(asset_, rig_, pose(seconds), options_.skinning);
    }

    std::vector<Vec3> positions_under(int shape) const {
        return posed_positions(asset_, rig_, with_sliders(shape_pose(shaped(), shaped_rig(), shape)),
                               options_.skinning);
    }

    /// Writes meshes or maps of the positions that `positions_of` gives for each path.
    WrittenPoses write(FileSet& files, std::span<const fs::path> paths,
                       const std::function<std::vector<Vec3>(std::size_t)>& positions_of) const {
        if (!options_.wrinkles) {
            write_meshes(files, asset_, rig_, paths, positions_of, options_.tension);
            return {paths.size(), notes_};
        }
        if (extension_of(paths[0]) != ".png") refuse_wrinkles(options_);
        const Wrinkles wrinkles(asset_, options_.hints, *options_.wrinkles, poses_beyond_shapes());
        const WrinkleBaker baker(wrinkles);
        parallel_for(paths.size(), [&](std::size_t i) {
            files.add(paths[i], encode_png(baker.whole_map(wrinkles.relief(positions_of(i)))));
        });
        return {paths.size(), notes_, baker.notes()};
    }

private:
    /// What joints and a cache do to the skin, at moments that are the same for any frame that is asked for.
    std::vector<std::vector<Vec3>> poses_beyond_shapes() const {
        constexpr std::size_t most_moments = 24;
        const std::size_t count = clip_ != nullptr || face_ ? std::min(frames_, most_moments) : 0;
        std::vector<std::vector<Vec3>> poses;
        for (std::size_t i = 1; i <= count; ++i) {
            const double seconds = time_of(i * frames_ / count - 1);
            poses.push_back(face_ ? positions(seconds)
                                  : posed_positions(asset_, rig_,
                                                    {pose(seconds).transforms, neutral_pose(asset_).weights},
                                                    options_.skinning));
        }
        return poses;
    }

    Pose with_sliders(Pose pose) const {
        apply_sliders(shaped(), shaped_rig(), options_.sliders, pose, options_.hints.aliases);
        return driver_ ? driver_->on_joints(pose) : pose;
    }

    const Asset& asset_;
    const PoseOptions& options_;
    FlatRig rig_;
    double fps_;
    PointLayout layout_;
    const Clip* clip_ = nullptr;
    std::optional<bones::Driver> driver_;
    std::optional<Capture> face_;
    std::vector<Note> notes_;
    std::size_t frames_ = 1;
};

} // namespace

std::vector<Vec3> posed_points(const Asset& asset, const PoseOptions& options) {
    const Poser poser(asset, options);
    return points_of(poser.layout(), poser.positions(options.seconds.value_or(0)));
}

Asset freeze(const Asset& asset, const PoseOptions& options) {
    if (options.face_cache)
        fail(ErrorCode::invalid_options, "a pose with a face cache is written as .obj, .ply or .pc2");
    refuse_wrinkles(options);
    const Poser poser(asset, options);
    const double seconds = options.seconds.value_or(0);
    Asset still = frozen(asset, poser.pose(seconds));
    if (options.skinning == Skinning::dual_quaternion) imitate_dual_quaternions(still);
    if (options.tension)
        paint_vertices(still, poser.rig(),
                       tension_colours(asset, poser.rig(), poser.positions(seconds), *options.tension));
    return still;
}

WrittenPoses write_pose(FileSet& files, const fs::path& path, const Asset& asset,
                        const PoseOptions& options) {
    const Poser poser(asset, options);
    return poser.write(files, {&path, 1},
                       [&](std::size_t) { return poser.positions(options.seconds.value_or(0)); });
}

WrittenPoses write_frames(FileSet& files, const fs::path& path, const Asset& asset,
                          const PoseOptions& options, const std::string& extension) {
    const bool is_cache = extension_of(path) == ".pc2" && !fs::is_directory(path);
    if (is_cache && options.tension)
        fail(ErrorCode::invalid_options, "a .pc2 cache has no room for tension; write a folder of frames");
    const Poser poser(asset, options);
    const auto positions_of = [&](std::size_t frame) { return poser.positions(poser.time_of(frame)); };
    if (is_cache) {
        refuse_wrinkles(options);
        write_pc2(files, path, poser.layout().file_count(), poser.frames(),
                  [&](std::size_t frame) { return points_of(poser.layout(), positions_of(frame)); });
        return {poser.frames(), poser.notes()};
    }
    const std::vector<fs::path> paths = sequence_files(path, poser.frames(), extension);
    refuse_leftovers(path, paths);
    return poser.write(files, paths, positions_of);
}

WrittenPoses write_shapes(FileSet& files, const fs::path& folder, const Asset& asset,
                          const PoseOptions& options, const std::string& extension) {
    const Poser poser(asset, options);
    const std::vector<fs::path> all = shape_folder_files(folder, poser.shaped_rig(), extension);
    const std::vector<bool> is_chosen =
        chosen_shapes(poser.shaped(), poser.shaped_rig(), options.shapes, options.hints.aliases);
    std::vector<fs::path> paths{all.front()};
    std::vector<int> shapes{none};
    for (int s = 0; s < std::ssize(is_chosen); ++s) {
        if (!is_chosen[s]) continue;
        paths.push_back(all[s + 1]);
        shapes.push_back(s);
    }
    refuse_leftovers(folder, paths);
    return poser.write(files, paths, [&](std::size_t i) { return poser.positions_under(shapes[i]); });
}

} // namespace morphkit
