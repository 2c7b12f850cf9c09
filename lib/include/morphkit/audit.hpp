#pragma once

#include <map>
#include <string_view>

#include "morphkit/data_kind.hpp"
#include "morphkit/engines.hpp"
#include "morphkit/io.hpp"
#include "morphkit/validate.hpp"

namespace morphkit {

struct AuditOptions {
    std::uint64_t max_texture_size = 16384; ///< The widest texture that the GPU takes.
    std::string engine =
        "three";        ///< One of `engine_ids()`, for the figures that are given for one engine only.
    bool quick = false; ///< Leaves out Brotli sizes and advice.
    Budgets budgets;
    FaceHints hints;
};

struct StoredSize {
    std::uint64_t bytes = 0;
    std::uint64_t brotli_bytes = 0; ///< Of each piece alone, so a little more than its part of the whole.
};

struct MeshAudit {
    std::string name;
    StoredSize weight;
    std::uint64_t vertices = 0;
    std::uint64_t still_vertices = 0; ///< Those that carry targets and never change.
    std::uint64_t targets = 0;
    std::uint64_t empty_targets = 0;
    std::uint64_t gpu_bytes = 0;
};

struct ShapeAudit {
    std::string name;
    StoredSize weight;
    std::uint64_t moving_vertices = 0;
    double largest_delta_mm = 0;
};

/// What `compress` with these options makes of the rig.
struct Advice {
    std::string options; ///< Such as "Restructuring::split_still" or "TextureOptions::max_size = 1024".
    std::string reason;
    std::uint64_t file_bytes_saved = 0;
    std::uint64_t gpu_bytes_saved = 0;
};

/// What linear skinning costs the skin around one joint, at the key where the clips turn it furthest.
struct VolumeLoss {
    std::string joint;
    std::string clip;
    double seconds = 0;
    double degrees = 0;      ///< From the bind pose.
    double mean_share = 0;   ///< Of the volume, over the area that the joint shares with those above it.
    double worst_share = 0;  ///< At one vertex.
    double shortfall_mm = 0; ///< The furthest that a vertex is from where dual quaternions would put it.
};

struct Audit {
    std::uint64_t file_bytes = 0; ///< Of the input and the files that it refers to.
    bool is_converted = false;    ///< The input is not glTF, so what follows describes its plain conversion.
    StoredSize gltf;
    std::map<DataKind, StoredSize> kinds;
    std::vector<MeshAudit> meshes;
    std::vector<ShapeAudit> shapes;

    std::uint64_t zero_bytes = 0;
    std::uint64_t empty_target_gpu_bytes = 0;
    std::uint64_t still_vertex_gpu_bytes = 0;

    std::map<std::string_view, std::uint64_t> gpu_bytes; ///< Morph memory, by the engine's id.
    std::uint64_t most_targets = 0;                      ///< On one mesh.
    std::uint64_t texture_bytes = 0;
    std::uint64_t unmeasured_images = 0;
    /// An estimate for the same face on 30 and on 80 joints.
    std::pair<std::uint64_t, std::uint64_t> joint_rig_bytes;
    std::vector<VolumeLoss> volume_losses;
    std::vector<Advice> advice;
    std::vector<Finding> findings; ///< An error for each budget that is missed, and the engine's own limits.
    bool is_brotli_estimate = false;      ///< The file is large, so Brotli sizes were judged from samples.
    std::uint64_t triangles = 0;          ///< As drawn, so with each instance.
    std::uint64_t geometry_gpu_bytes = 0; ///< Vertices as floats, and indices.
    std::uint64_t draw_calls = 0, joints = 0, skinned_meshes = 0, rigid_meshes = 0;
    std::uint64_t largest_texture = 0; ///< Texels on its longer side.
    std::uint64_t texels = 0;
    LoaderSupport loaders; ///< Empty unless the input is glTF.
};

/// An error for each budget that is missed. `engine` is one of `engine_ids()`.
std::vector<Finding> check_budgets(const Audit& audit, const Budgets& budgets, const std::string& engine);

/// The kind as JSON reports give it, such as "shape_positions".
std::string_view name_of(DataKind kind);

/// Where the bytes of a file go. `loaded` is what `read_asset` gave for `path` under `read`. By default the
/// figures are for three.js, advice is given, and there are no budgets.
///
///     const Audit weighed = audit(read_asset("hero.glb"), "hero.glb", {}, {.budgets = {.gpu_bytes =
///     8'000'000}});
Audit audit(const Loaded& loaded, const std::filesystem::path& path, const ReadOptions& read,
            const AuditOptions& options);

/// The same for a rig in memory, as `write_asset` would store it in a GLB for three.js.
///
///     const std::uint64_t bytes = audit(rig, {.quick = true}).gpu_bytes.at("three");
Audit audit(const Asset& asset, const AuditOptions& options = {});

} // namespace morphkit
