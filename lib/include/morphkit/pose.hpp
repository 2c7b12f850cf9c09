#pragma once

#include "morphkit/file_set.hpp"
#include "morphkit/hints.hpp"
#include "morphkit/point_cache.hpp"
#include "morphkit/wrinkle_options.hpp"

namespace morphkit {

/// A shape's weight, by its own name or by the standard name that it means.
struct Slider {
    std::string name;
    float weight = 1;
};

enum class Skinning { linear, dual_quaternion };

struct TensionOptions {
    float range = 0.25F; ///< The strain that gives full colour.
    std::uint32_t map_px = 1024;
};

struct PoseOptions {
    std::vector<Slider> sliders;   ///< They replace the default weights, or the clip's.
    std::string clip;              ///< By name or number.
    std::optional<double> seconds; ///< One moment of the clip or of the face cache.
    Skinning skinning = Skinning::linear;
    /// A capture of the resting body, whose motion is added, turned as the joints turn it.
    std::optional<PointCache> face_cache;
    CacheScale scale;                      ///< Its rate is also that at which a whole clip is written.
    std::optional<TensionOptions> tension; ///< Colours by compression and stretch.
    std::vector<std::string> shapes;       ///< For `write_shapes`: globs or groups. Empty means all.
    FaceHints hints;
    std::optional<WrinkleOptions> wrinkles; ///< A .png is then a normal map of the wrinkles.
};

/// The world-space points of one pose, in the order of the meshes and caches that are written. By default
/// that is the rig as its file shows it, with linear skinning. Throws `Error`, as all these do.
///
///     const std::vector<Vec3> points = posed_points(rig, {.sliders = {{"jawOpen", 0.5F}}});
std::vector<Vec3> posed_points(const Asset& asset, const PoseOptions& options);

/// The rig standing in one pose, with no shapes or clips left.
///
///     const Asset still = freeze(rig, {.clip = "Take1", .seconds = 2.5});
Asset freeze(const Asset& asset, const PoseOptions& options);

struct WrittenPoses {
    std::size_t count = 0;
    std::vector<Note> notes; ///< About the face cache.
    std::vector<Note> rig_notes;
};

/// One pose as .obj or .ply, or its tension or wrinkle map as .png.
///
///     write_pose(files, "open.obj", rig, {.sliders = {{"jawOpen"}}});
WrittenPoses write_pose(FileSet& files, const std::filesystem::path& path, const Asset& asset,
                        const PoseOptions& options);

/// Every frame of the clip or the face cache, as a .pc2 file or into a folder as files with `extension`.
/// The default rate is 30 frames a second.
///
///     write_frames(files, "take.pc2", rig, {.clip = "Take1", .scale = {.fps = 60}});
WrittenPoses write_frames(FileSet& files, const std::filesystem::path& path, const Asset& asset,
                          const PoseOptions& options, const std::string& extension = ".obj");

/// The neutral and each shape, as a shape folder.
///
///     write_shapes(files, "shapes", rig, {.shapes = {"arkit52"}});
WrittenPoses write_shapes(FileSet& files, const std::filesystem::path& folder, const Asset& asset,
                          const PoseOptions& options = {}, const std::string& extension = ".obj");

struct WrittenWrinkles {
    std::size_t maps = 0, regions = 0;
    std::size_t expressions = 0; ///< Over which the angles were measured, as root mean squares.
    double error_deg = 0;        ///< Between the normals that the files give and those of the exact maps.
    double relief_deg = 0;       ///< Between the exact maps and flat ones.
    std::vector<Note> notes;
};

/// A rig's wrinkles as engines play them: up to three normal maps, a mask for each region, and wrinkles.json,
/// which says how the shapes drive the masks.
///
///     write_wrinkles(files, "wrinkles", rig, {.depth_mm = 1.2});
WrittenWrinkles write_wrinkles(FileSet& files, const std::filesystem::path& folder, const Asset& asset,
                               const WrinkleOptions& options = {}, const FaceHints& hints = {});

} // namespace morphkit
