#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "morphkit/asset.hpp"
#include "morphkit/budgets.hpp"
#include "morphkit/engines.hpp"
#include "morphkit/error.hpp"
#include "morphkit/hints.hpp"
#include "morphkit/io.hpp"
#include "morphkit/textures.hpp"

namespace morphkit {

enum class Codec {
    automatic,   ///< meshopt, or `uncoded` for an engine that lacks it.
    meshopt,     ///< EXT_meshopt_compression.
    meshopt_khr, ///< KHR_meshopt_compression: smaller, and read by fewer loaders.
    draco,       ///< Draco for the base mesh; quantized, sparse targets.
    uncoded,     ///< Quantized and sparse only.
    predictive,  ///< meshopt, with the shapes in morphkit's own codec. It needs morphkit's decoder.
};

enum class Effort { fast, normal, max };

/// Changes of structure that save GPU memory. None is made unless asked for.
struct Restructuring {
    /// Shapes to add to the mesh at a weight, and then remove.
    std::vector<std::pair<std::string, float>> bake;
    /// Unless empty, only these shapes stay: globs, or "arkit52", "speech" or "visemes". The others are baked
    /// at their default weights.
    std::vector<std::string> keep;
    bool drop_normals = false; ///< Removes normal and tangent deltas.
    bool split_still = false;  ///< Moves triangles that no shape touches to a mesh without targets.
    bool drop_empty = false;   ///< Removes a mesh's targets that do nothing to it.
};

struct CompressOptions {
    /// How far a vertex may stray at rest, or under one shape at weight 1. The default is 0.1 on a life-size
    /// head, and scales with the rig.
    std::optional<double> max_error_mm;
    double max_normal_error_deg = 2.0;
    /// Finds the least error that fits, up to `max_error_mm` or else 50 times its default.
    std::optional<std::uint64_t> max_size_bytes;
    Codec codec = Codec::automatic;
    Effort effort = Effort::normal;
    bool lossless = false;
    bool keep_order = false;      ///< Of vertices and triangles.
    bool keep_transforms = false; ///< Keeps the units of meshes even for an engine that does not need that.
    Restructuring restructuring;
    FaceHints hints;
    /// One of `engine_ids()`, for the smallest form that plays there. With none, meshes keep their units, so
    /// that other tools can go on with the file.
    std::string engine;
    /// With `max_size_bytes`, and unless the format is `keep`, their quality and size are traded too.
    TextureOptions textures;
    double simplify_ratio = 1; ///< The share of the triangles to keep.
    /// Joins the meshes that share a skeleton, and packs their textures into atlases.
    bool merge = false;
    /// The least is done that meets these, in `engine` or else in three.js. For bytes, use `max_size_bytes`.
    Budgets budgets;
};

enum class Preset { web, mobile };

/// The options that suit a destination, with the limits of its `engine`.
///
///     const Compressed small = compress(rig, preset_options(Preset::mobile, "three"));
CompressOptions preset_options(Preset preset, const std::string& engine = {});

/// The options for a level of detail that has `ratio` of the triangles, and textures to suit.
///
///     const Compressed far = compress(rig, lod_options(options, 0.25));
CompressOptions lod_options(CompressOptions options, double ratio);

struct ErrorStatistics {
    double max = 0;
    double p99 = 0;
    double mean = 0;
};

/// How far one rig is from another: at rest, and over the vertices that each shape moves at weight 1.
struct Deviation {
    ErrorStatistics position_mm;
    ErrorStatistics normal_deg;
    // The largest difference in any one number, at rest or under a shape.
    double uv = 0;
    double colour = 0;
    double tangent = 0;
    double skin_weight = 0;
};

struct Simplification {
    std::uint64_t triangles_before = 0, triangles_after = 0;
    double max_distance_mm = 0;  ///< Of a removed vertex from the new surface, at rest or under one shape.
    std::string worst_shape;     ///< Empty if it is greatest at rest.
    double face_distance_mm = 0; ///< The same on the face alone.
    std::uint64_t flipped_triangles = 0; ///< New ones that face away from the input's surface in some pose.
};

struct Compressed {
    Bytes glb;
    Asset decoded; ///< What a loader makes of `glb`.
    double budget_mm = 0;
    bool fits = true; ///< False if even the loosest error gave more than `max_size_bytes`.
    /// Measured on the decoded output, against the input after any restructuring and simplifying.
    Deviation deviation;
    /// The worst distance with shapes combined. Absent without clips, or without ARKit shapes.
    std::optional<double> clip_error_mm;
    std::optional<double> expression_error_mm;
    LoaderSupport loaders;
    std::vector<ImageReport> images; ///< Empty if the textures were kept.
    std::optional<Simplification> simplification;
    bool is_final = false; ///< Its engine plays it, but optimizers such as glTF-Transform may damage it.
    std::vector<Note> notes;
    std::uint64_t draw_calls = 0;
    /// Each of `budgets` that is missed, and what would meet it. Unless there are none, nothing was encoded
    /// and `fits` is false.
    std::vector<std::string> missed_budgets;
};

/// Encodes `asset` so that no vertex, at rest or under any one shape at weight 1, strays past the budget.
/// Shapes that are on together add their errors. By default the budget is 0.1 mm at life size and 2 degrees,
/// the codec is meshopt, and textures and structure stay. Throws `Error` rather than miss the budget.
///
///     const Compressed small = compress(rig, {.max_error_mm = 0.05, .engine = "three"});
Compressed compress(Asset asset, const CompressOptions& options = {});

} // namespace morphkit
