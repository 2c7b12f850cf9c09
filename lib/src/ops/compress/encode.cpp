#include "ops/compress/encode.hpp"

#include <algorithm>

#include "base/core/parallel.hpp"
#include "io/gltf/write_gltf.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/visibility.hpp"
#include "ops/compress/clips.hpp"
#include "ops/compress/draco_base.hpp"
#include "ops/compress/order.hpp"
#include "ops/compress/predictive_targets.hpp"
#include "ops/compress/skeleton.hpp"

namespace morphkit {
namespace {

using namespace gltf;

struct Job {
    Asset& asset;
    const EncodingOptions& options;
    RoundedSkeleton skeleton;
    std::vector<bool> is_blended;
    bool keeps_order;
};

/// One vertex set of the job.
struct Piece {
    const Grid& grid;
    int mesh;
    std::size_t set;
    SnappedSet snapped;
};

RoundingSearch search_for(const CompressOptions& options) {
    if (!uses_meshopt(options.codec) || options.codec == Codec::predictive || options.effort == Effort::fast)
        return {};
    return options.effort == Effort::normal ? RoundingSearch{2, 3} : RoundingSearch{4, 8};
}

Streams base_of(const Job& job, const Piece& piece, const SnappedSet& snapped) {
    const VertexSet& set = job.asset.meshes[piece.mesh].vertex_sets[piece.set];
    if (job.options.lossless) return plain_base(set);
    return base_streams(set, piece.grid, snapped, job.skeleton.weight_types[piece.mesh][piece.set],
                        job.options);
}

std::vector<Vec3> stored_normals(const Streams& base) {
    return base.contains("NORMAL") ? vectors_of(unpack(base.at("NORMAL"))) : std::vector<Vec3>();
}

/// A `draft` rounds plainly and stores every target densely.
SetPlan plan_set(const Job& job, const Piece& piece, const SnappedSet& snapped, bool is_draft) {
    const VertexSet& set = job.asset.meshes[piece.mesh].vertex_sets[piece.set];
    SetPlan plan{base_of(job, piece, snapped), std::vector<Streams>(set.shapes.size())};
    const StoredBase base{set, piece.grid, snapped, stored_normals(plan.base)};
    parallel_for(set.shapes.size(), [&](std::size_t t) {
        const RoundedShape rounded =
            job.options.lossless
                ? RoundedShape{set.shapes[t]}
                : round_shape(base, t, is_draft ? RoundingSearch{} : search_for(job.options));
        plan.targets[t] =
            target_streams(rounded, set, piece.grid, is_draft ? Codec::meshopt : job.options.codec,
                           !is_draft && job.options.viewless != ViewlessAccessors::never);
    });
    if (job.options.codec != Codec::predictive) return plan;
    const Mesh& mesh = job.asset.meshes[piece.mesh];
    std::vector<std::uint32_t> triangles;
    for (const Primitive& primitive : mesh.primitives)
        if (lists_triangles_of(mesh, primitive, piece.set))
            triangles.insert(triangles.end(), primitive.indices.begin(), primitive.indices.end());
    predict_targets(base, triangles, plan);
    return plan;
}

/// Draco decides the order of the vertices, so the targets and the asset's own set follow it afterwards.
SetPlan plan_draco_set(const Job& job, const Piece& piece, PrimitivePlan& planned) {
    Mesh& mesh = job.asset.meshes[piece.mesh];
    VertexSet& set = mesh.vertex_sets[piece.set];
    Primitive& primitive = mesh.primitives[piece.set];
    const Grid& grid = piece.grid;
    const double step = grid.kind == GridKind::exact ? 0
                                                     : (grid.kind == GridKind::rescaled ? 1 : grid.step) /
                                                           (1 << piece.snapped.fraction_bits);
    const bool keeps_order =
        job.keeps_order || (primitive.material != none && job.is_blended[primitive.material]);
    const bool has_normal_deltas =
        std::ranges::any_of(set.shapes, [](const Shape& shape) { return !shape.normals.empty(); });
    DracoBase draco = draco_base(base_of(job, piece, piece.snapped), primitive.indices, step,
                                 grid.normal_cone_deg * (has_normal_deltas ? 0.5 : 1), keeps_order);

    const StoredBase base{set, grid, piece.snapped, std::move(draco.normals)};
    VertexSet stored{.positions = set.positions, .shapes = std::vector<Shape>(set.shapes.size())};
    std::vector<double> normal_units(set.shapes.size());
    parallel_for(set.shapes.size(), [&](std::size_t t) {
        RoundedShape rounded = round_shape(base, t, {});
        stored.shapes[t] = std::move(rounded.shape);
        normal_units[t] = rounded.normal_unit;
    });
    stored = select_vertices(stored, draco.order);
    set = select_vertices(set, draco.order);
    primitive.indices = std::move(draco.triangles);
    planned = std::move(draco.primitive);

    SetPlan plan{std::move(draco.streams)};
    for (std::size_t t = 0; t < set.shapes.size(); ++t)
        plan.targets.push_back(
            target_streams({std::move(stored.shapes[t]), normal_units[t]}, set, grid, Codec::draco, true));
    return plan;
}

/// Draco needs a set for each primitive, and drops triangles that repeat a vertex.
bool suits_draco(const Mesh& mesh, std::size_t set) {
    const auto draws_set = [&](const Primitive& primitive) { return primitive.vertex_set == set; };
    if (std::ranges::count_if(mesh.primitives, draws_set) != 1 || set >= mesh.primitives.size() ||
        !draws_set(mesh.primitives[set]))
        return false;
    const Primitive& primitive = mesh.primitives[set];
    return primitive.topology == Topology::triangles && primitive.indices.size() >= 3 &&
           primitive.indices[0] != primitive.indices[1] && primitive.indices[1] != primitive.indices[2] &&
           primitive.indices[0] != primitive.indices[2];
}

void order_vertices(const Job& job, const Piece& piece) {
    Mesh& mesh = job.asset.meshes[piece.mesh];
    order_for_cache(mesh, piece.set, job.is_blended);
    // Dense targets overlap more where the vertices that move together lie together.
    const bool pays = uses_meshopt(job.options.codec) || (job.options.codec == Codec::uncoded &&
                                                          job.options.viewless == ViewlessAccessors::never);
    if (!pays || job.options.codec == Codec::predictive || job.options.effort == Effort::fast) return;
    const SnappedSet snapped = piece.grid.kind == GridKind::exact
                                   ? SnappedSet{}
                                   : snap_alone(mesh.vertex_sets[piece.set], piece.grid);
    order_for_deltas(mesh, piece.set, plan_set(job, piece, snapped, true), job.options.effort);
}

std::vector<MeshPlan> plan_meshes(const Job& job, const std::vector<Grid>& grids) {
    std::vector<Piece> pieces;
    for (const Grid& grid : grids)
        for (const int mesh : grid.meshes)
            for (std::size_t s = 0; s < job.asset.meshes[mesh].vertex_sets.size(); ++s)
                pieces.push_back({grid, mesh, s, {}});
    if (!job.keeps_order) parallel_for(pieces.size(), [&](std::size_t i) { order_vertices(job, pieces[i]); });

    for (std::size_t first = 0; first < pieces.size();) {
        const Grid& grid = pieces[first].grid;
        if (grid.kind == GridKind::exact) {
            ++first;
            continue;
        }
        for (SnappedSet& snapped : snap_together(job.asset, grid, search_for(job.options).passes > 0))
            pieces[first++].snapped = std::move(snapped);
    }

    std::vector<MeshPlan> plans;
    for (const Mesh& mesh : job.asset.meshes) {
        MeshPlan& plan = plans.emplace_back(MeshPlan{std::vector<SetPlan>(mesh.vertex_sets.size())});
        for (const Primitive& primitive : mesh.primitives)
            plan.primitives.push_back(
                plain_primitive(primitive, mesh.vertex_sets[primitive.vertex_set].positions.size()));
    }
    parallel_for(pieces.size(), [&](std::size_t i) {
        const Piece& piece = pieces[i];
        MeshPlan& plan = plans[piece.mesh];
        const bool is_draco =
            job.options.codec == Codec::draco && suits_draco(job.asset.meshes[piece.mesh], piece.set);
        plan.sets[piece.set] = is_draco ? plan_draco_set(job, piece, plan.primitives[piece.set])
                                        : plan_set(job, piece, piece.snapped, false);
        unpad_one_target(plan.sets[piece.set].targets, job.options.codec,
                         job.options.viewless != ViewlessAccessors::never);
        const bool stores_zeros = job.options.viewless != ViewlessAccessors::any;
        complete_targets(plan.sets[piece.set],
                         stores_zeros && !job.options.lossless && !job.options.floats_only
                             ? ComponentType::int8
                             : ComponentType::float32);
    });
    return plans;
}

} // namespace

Bytes encode_within(Asset& asset, double budget_m, const EncodingOptions& options) {
    // An extension's own accessors may have a row for each vertex.
    const bool may_index_vertices =
        !asset.foreign_accessors.empty() && !std::ranges::all_of(used_extensions(asset), is_known_extension);
    const bool keeps_order = options.keep_order || may_index_vertices;
    // three.js holds a copy of a set's targets for each primitive that draws from it.
    for (Mesh& mesh : asset.meshes)
        if (!keeps_order && (options.codec == Codec::draco ||
                             (!mesh.targets.empty() && mesh.primitives.size() > mesh.vertex_sets.size())))
            unshare_vertex_sets(mesh);

    Job job{asset, options, round_skeleton(asset, budget_m, options), blended_materials(asset), keeps_order};
    const std::vector<Grid> grids = choose_grids(asset, job.skeleton.placements, budget_m, options);
    EncodingPlan plan{.codec = options.codec == Codec::meshopt_khr ? ViewCodec::meshopt_khr
                               : uses_meshopt(options.codec)       ? ViewCodec::meshopt
                                                                   : ViewCodec::uncoded,
                      .viewless = options.viewless,
                      .meshes = plan_meshes(job, grids),
                      .clips = plan_clips(asset, job.skeleton.placements, budget_m, options)};
    std::vector<Skin> skins = asset.skins;
    absorb_steps(grids, options.scales_skinned_nodes, job.skeleton.nodes, skins);
    for (const Skin& skin : skins) plan.inverse_binds.push_back(plain_inverse_binds(skin));

    std::swap(asset.nodes, job.skeleton.nodes);
    Bytes glb = encode_glb(asset, plan);
    std::swap(asset.nodes, job.skeleton.nodes);
    return glb;
}

} // namespace morphkit
