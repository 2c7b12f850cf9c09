#include "ops/audit/audit.hpp"

#include <algorithm>
#include <array>

#include "base/core/brotli.hpp"
#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"
#include "io/gltf/write_gltf.hpp"
#include "io/images/image_info.hpp"
#include "io/loader_support.hpp"
#include "io/sniff.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/restructure.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/visibility.hpp"
#include "ops/audit/advice.hpp"

namespace morphkit {
namespace {

/// Empty unless `path` is a glTF file.
Bytes gltf_content(const fs::path& path) {
    if (path.empty() || fs::is_directory(path)) return {};
    Bytes bytes = read_file(path);
    return sniff_format(bytes, path) == FileFormat::gltf ? bytes : Bytes();
}

void add(StoredSize& sum, StoredSize part) {
    sum.bytes += part.bytes;
    sum.brotli_bytes += part.brotli_bytes;
}

/// Returns, for each mesh and target, the index of its shape in the audit. Empty for a mesh that is not
/// drawn.
std::vector<std::vector<int>> list_shapes(const Asset& asset, Audit& result) {
    const FlatRig rig = flatten(asset);
    for (const FlatShape& shape : rig.shapes) {
        const std::uint64_t moving =
            std::ranges::count_if(shape.deltas.positions, [](Vec3 delta) { return delta != Vec3{}; });
        result.shapes.push_back({shape.name, {}, moving, mm_per_metre * largest_delta(shape.deltas)});
    }
    std::vector<std::vector<int>> shapes_of_mesh(asset.meshes.size());
    for (const FlatPart& part : rig.parts) {
        shapes_of_mesh[part.mesh] = part.shapes;
        if (asset.meshes[part.mesh].name.empty()) result.meshes[part.mesh].name = part.name;
    }
    return shapes_of_mesh;
}

void weigh(const StoredLayout& layout, const std::vector<std::vector<int>>& shapes_of_mesh, bool with_brotli,
           Audit& result) {
    // Brotli takes about half a second for this much.
    constexpr double most_brotli_bytes = 3e6;
    double total = 0;
    for (const StoredPiece& piece : layout) total += double(piece.content.size());
    result.is_brotli_estimate = with_brotli && total > most_brotli_bytes;
    std::vector<StoredSize> weights(layout.size());
    parallel_for(layout.size(), [&](std::size_t i) {
        const StoredPiece& piece = layout[i];
        weights[i] = {piece.bytes};
        if (with_brotli && !piece.content.empty())
            weights[i].brotli_bytes =
                std::min(piece.bytes, sampled_brotli_size(piece.content, most_brotli_bytes / total) *
                                          piece.bytes / piece.content.size());
    });
    for (std::size_t i = 0; i < layout.size(); ++i) {
        const auto [kind, mesh, target] = layout[i].owner;
        result.gltf.bytes += layout[i].bytes;
        result.zero_bytes += layout[i].zero_bytes;
        add(result.kinds[kind], weights[i]);
        if (mesh != none) add(result.meshes[mesh].weight, weights[i]);
        if (target != none && !shapes_of_mesh[mesh].empty())
            add(result.shapes[shapes_of_mesh[mesh][target]].weight, weights[i]);
    }
}

MeshAudit describe(const Mesh& mesh, std::size_t index) {
    MeshAudit described{.name = mesh.name.empty() ? "mesh " + std::to_string(index) : mesh.name,
                        .targets = mesh.targets.size()};
    for (const VertexSet& set : mesh.vertex_sets) {
        const std::vector<bool> touched = touched_vertices(set);
        described.vertices += set.positions.size();
        if (!mesh.targets.empty())
            described.still_vertices += std::count(touched.begin(), touched.end(), false);
    }
    const std::vector<bool> is_empty = empty_targets(mesh);
    described.empty_targets = std::count(is_empty.begin(), is_empty.end(), true);
    return described;
}

void add_gpu_figures(std::span<const MorphLayout> layouts, const AuditOptions& options, Audit& result) {
    for (const Engine& engine : modelled_engines())
        result.gpu_bytes[engine.id] = morph_bytes(engine, layouts, options.max_texture_size);
    for (MorphLayout layout : layouts) {
        MeshAudit& mesh = result.meshes[layout.mesh];
        const std::uint64_t bytes = memory_model(options.engine).bytes(layout, options.max_texture_size);
        mesh.gpu_bytes += bytes;
        result.most_targets = std::max(result.most_targets, layout.targets);
        layout.targets -= mesh.empty_targets;
        const std::uint64_t of_live_targets =
            memory_model(options.engine).bytes(layout, options.max_texture_size);
        result.empty_target_gpu_bytes += bytes - of_live_targets;
        layout.vertices -= layout.vertices * mesh.still_vertices / std::max<std::uint64_t>(mesh.vertices, 1);
        result.still_vertex_gpu_bytes +=
            of_live_targets - memory_model(options.engine).bytes(layout, options.max_texture_size);
    }
}

void add_texture_figures(const Asset& asset, Audit& result) {
    for (const Image& image : asset.images) {
        const std::optional<ImageInfo> info = image_info(image.bytes);
        if (!info) {
            ++result.unmeasured_images;
            continue;
        }
        result.texture_bytes += gpu_bytes_of(*info);
        result.texels += std::uint64_t{info->width} * info->height;
        result.largest_texture = std::max<std::uint64_t>({result.largest_texture, info->width, info->height});
    }
}

void add_geometry_figures(const Asset& asset, Audit& result) {
    std::set<int> meshes, joints;
    for (const Skin& skin : asset.skins) joints.insert(skin.joints.begin(), skin.joints.end());
    result.joints = joints.size();
    result.draw_calls = draw_calls_of(asset);
    for (const int node : drawn_nodes(asset)) {
        const Mesh& mesh = asset.meshes[asset.nodes[node].mesh];
        for (const Primitive& primitive : mesh.primitives)
            if (primitive.topology == Topology::triangles) result.triangles += primitive.indices.size() / 3;
        ++(asset.nodes[node].skin != none || !mesh.targets.empty() ? result.skinned_meshes
                                                                   : result.rigid_meshes);
        if (!meshes.insert(asset.nodes[node].mesh).second) continue;
        for (const Primitive& primitive : mesh.primitives)
            result.geometry_gpu_bytes +=
                primitive.indices.size() *
                (mesh.vertex_sets[primitive.vertex_set].positions.size() <= 0xFFFF ? 2 : 4);
        for (const VertexSet& set : mesh.vertex_sets) {
            result.geometry_gpu_bytes +=
                sizeof(Vec3) * (set.positions.size() + set.normals.size()) + 6 * set.joints.size();
            for (const Attribute& attribute : set.attributes)
                result.geometry_gpu_bytes += 4 * attribute.values.size();
        }
    }
}

/// Four joints and weights of a byte each on every moving vertex, a matrix for each joint, and for each
/// shape a translation and a rotation of each joint.
std::uint64_t joint_rig_bytes(const Audit& result, std::uint64_t joints) {
    std::uint64_t moving = 0;
    for (const MeshAudit& mesh : result.meshes)
        moving += mesh.targets > 0 ? mesh.vertices - mesh.still_vertices : 0;
    return moving == 0 ? 0 : 8 * moving + joints * (64 + 28 * result.shapes.size());
}

} // namespace

std::uint64_t source_bytes(const Loaded& loaded) {
    std::uint64_t total = 0;
    for (const fs::path& source : std::set(loaded.sources.begin(), loaded.sources.end()))
        if (fs::is_regular_file(source)) total += fs::file_size(source);
    return total;
}

std::vector<MorphLayout> delivered_layouts(const Loaded& loaded, const fs::path& path) {
    const Bytes content = gltf_content(path);
    return morph_layouts(loaded.asset,
                         content.empty() ? TargetSemantics() : stored_target_semantics(content));
}

std::string_view name_of(DataKind kind) {
    constexpr std::array names{"json",          "vertices",     "indices", "skin",   "shape_positions",
                               "shape_normals", "shape_others", "clips",   "images", "other"};
    return names[static_cast<std::size_t>(kind)];
}

Audit audit(const Loaded& loaded, const fs::path& path, const ReadOptions& read,
            const AuditOptions& options) {
    if (options.max_texture_size == 0)
        fail(ErrorCode::invalid_options, "the widest texture must be above zero");
    const Asset& asset = loaded.asset;
    Bytes content = gltf_content(path);
    Audit result{.file_bytes = source_bytes(loaded), .is_converted = content.empty()};
    if (result.is_converted) content = encode_glb(asset);

    Asset quiet{asset.scenes, asset.nodes, asset.meshes, asset.skins};
    for (Mesh& mesh : quiet.meshes) {
        drop_noise(mesh);
        result.meshes.push_back(describe(mesh, result.meshes.size()));
    }
    weigh(stored_layout(content, path, read), list_shapes(quiet, result), !options.quick, result);
    add_gpu_figures(morph_layouts(asset, stored_target_semantics(content)), options, result);
    add_texture_figures(asset, result);
    add_geometry_figures(asset, result);
    if (!result.is_converted) result.loaders = loader_support(content, asset);
    result.joint_rig_bytes = {joint_rig_bytes(result, 30), joint_rig_bytes(result, 80)};
    result.volume_losses = volume_losses(asset);
    if (!options.quick) {
        const auto served_size = result.is_brotli_estimate ? estimated_brotli_size : brotli_size;
        result.gltf.brotli_bytes = served_size(content);
        for (const fs::path& source : loaded.sources)
            if (!result.is_converted && source != path)
                result.gltf.brotli_bytes += served_size(read_file(source));
        result.advice =
            advise(asset, result.gltf.bytes, result.gpu_bytes[memory_model(options.engine).id], options);
    }
    if (path.empty()) result.file_bytes = content.size();
    result.findings = check_budgets(result, options.budgets, options.engine);
    return result;
}

Audit audit(const Asset& asset, const AuditOptions& options) {
    return audit({asset}, {}, {}, options);
}

} // namespace morphkit
