#include "model/rig/write_back.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/in_betweens.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// What is left of a delta that was meant to cancel is rounding, and would keep its vertex in the file.
constexpr float cancelled = 1e-4F;

/// Exporters leave a few on rigs that otherwise have none.
bool has_normal_deltas(const Asset& asset) {
    std::ptrdiff_t lead = 0;
    for (const Mesh& mesh : asset.meshes)
        for (const VertexSet& set : mesh.vertex_sets)
            for (const Shape& shape : set.shapes)
                lead += shape.normals.empty() ? -std::ssize(shape.vertices) : std::ssize(shape.vertices);
    return lead > 0;
}

int target_for(Asset& asset, int mesh, const std::string& name) {
    const std::vector<Target>& targets = asset.meshes[mesh].targets;
    const auto found = std::ranges::find(targets, name, &Target::name);
    return found == targets.end() ? add_target(asset, mesh, {name})
                                  : static_cast<int>(found - targets.begin());
}

Shape added_cleanly(const Shape& before, const Shape& change) {
    Shape shape = add_shapes(before, change);
    for (std::size_t i = 0; i < shape.vertices.size(); ++i)
        if (length(shape.positions[i]) < cancelled * length(delta_at(change, shape.vertices[i])))
            shape.positions[i] = {};
    drop_still_entries(shape);
    return shape;
}

} // namespace

void add_world_deltas(Asset& asset, const FlatRig& rig, const std::string& name, const Shape& deltas,
                      std::span<const ShapeSource> sources) {
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    std::map<int, std::size_t> changed_targets;
    for (const FlatPart& part : rig.parts) {
        Shape change = entries_between(deltas, part.first_vertex, part.first_vertex + part.vertex_count);
        change.normals.clear();
        drop_still_entries(change);
        if (change.vertices.empty() ||
            std::ranges::find(rig.parts, part.mesh, &FlatPart::mesh)->node != part.node)
            continue;

        const auto source = std::ranges::find_if(
            sources, [&](const ShapeSource& each) { return each.mesh == part.mesh && each.weight > 0; });
        const std::size_t target = changed_targets[part.mesh] =
            source != sources.end() ? source->target : target_for(asset, part.mesh, name);
        VertexSet& set = asset.meshes[part.mesh].vertex_sets[part.vertex_set];
        const VertexMatrices world_from_mesh(asset, world, part.node, set);
        for (std::size_t i = 0; i < change.vertices.size(); ++i) {
            change.vertices[i] -= part.first_vertex;
            change.positions[i] =
                transform_vector(inverse(world_from_mesh[change.vertices[i]]), change.positions[i]) /
                (source != sources.end() ? source->weight : 1);
        }
        set_shape(asset.meshes[part.mesh], part.vertex_set, target,
                  added_cleanly(set.shapes[target], change));
    }
    if (!has_normal_deltas(asset)) return;
    for (const auto& [mesh, target] : changed_targets)
        recompute_normal_deltas(asset.meshes[mesh], {&target, 1});
}

} // namespace morphkit
