#pragma once

#include <map>

#include "audit/engines.hpp"
#include "audit/volume.hpp"
#include "morphkit/hints.hpp"

namespace morphkit {

struct AuditOptions {
    std::uint64_t max_texture_size = default_max_texture_size;
    const Engine* engine = &engines().front(); ///< For the figures that are given for one engine only.
    bool quick = false;                        ///< Leaves out Brotli sizes and advice.
    FaceHints hints;
};

struct Weight {
    std::uint64_t bytes = 0;
    std::uint64_t brotli_bytes = 0; ///< Of each piece alone, so a little more than its part of the whole.
};

struct MeshAudit {
    std::string name;
    Weight weight;
    std::uint64_t vertices = 0;
    std::uint64_t still_vertices = 0; ///< Those that carry targets and never change.
    std::uint64_t targets = 0;
    std::uint64_t empty_targets = 0;
    std::uint64_t gpu_bytes = 0;
};

struct ShapeAudit {
    std::string name;
    Weight weight;
    std::uint64_t moving_vertices = 0;
    double largest_delta_mm = 0;
};

/// What `morphkit compress` with these flags makes of the rig.
struct Advice {
    std::string flags;
    std::string reason;
    std::uint64_t file_bytes_saved = 0;
    std::uint64_t gpu_bytes_saved = 0;
};

struct Audit {
    std::uint64_t file_bytes = 0; ///< Of the input and the files that it refers to.
    bool is_converted = false;    ///< The input is not glTF, so what follows describes its plain conversion.
    Weight gltf;
    std::map<DataKind, Weight> kinds;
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
};

/// `loaded` is what `read_asset` gave for `path` under `read`.
Audit audit(const Loaded& loaded, const fs::path& path, const ReadOptions& read, const AuditOptions& options);

/// The morph layouts of a rig as its file has them.
std::vector<MorphLayout> delivered_layouts(const Loaded& loaded, const fs::path& path);

std::uint64_t source_bytes(const Loaded& loaded);
std::string_view name_of(DataKind kind);

} // namespace morphkit
