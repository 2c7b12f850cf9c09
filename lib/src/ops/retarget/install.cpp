#include "ops/retarget/install.hpp"

#include <algorithm>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "model/names/selection.hpp"
#include "model/rig/in_betweens.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/write_back.hpp"
#include "ops/retarget/carry_clips.hpp"

namespace morphkit {
namespace {

/// The head's own version of a shape, under whatever spelling.
const DonorShape* counterpart(std::span<const DonorShape> own, const DonorShape& shape) {
    const auto found = std::ranges::find_if(own, [&](const DonorShape& each) {
        return shape.standard != nullptr ? each.standard == shape.standard : each.name == shape.name;
    });
    return found == own.end() ? nullptr : &*found;
}

void renew_normal_deltas(Asset& head, const std::set<std::pair<int, int>>& changed, bool are_wanted) {
    parallel_for(head.meshes.size(), [&](std::size_t m) {
        std::vector<std::size_t> targets;
        for (const auto& [mesh, target] : changed)
            if (static_cast<std::size_t>(mesh) == m) targets.push_back(target);
        if (are_wanted && !targets.empty()) return recompute_normal_deltas(head.meshes[m], targets);
        for (VertexSet& set : head.meshes[m].vertex_sets)
            for (const std::size_t target : with_in_betweens(head.meshes[m], targets)) {
                set.shapes[target].normals.clear();
                drop_still_entries(set.shapes[target]);
            }
    });
}

} // namespace

void check_shape_globs(std::span<const std::string> names, std::span<const std::string> globs) {
    if (names.empty()) fail("the donor has no expression shapes");
    for (const std::string& glob : globs)
        if (std::ranges::none_of(
                names, [&](const std::string& name) { return selects(glob, name, find_standard(name)); }))
            fail("the donor has no shape \"{}\"; the nearest is \"{}\"", printable(glob),
                 printable(nearest_match(glob, names)));
}

std::vector<DonorShape> chosen_shapes(std::span<const DonorShape> shapes, std::span<const DonorShape> own,
                                      const RetargetOptions& options) {
    std::vector<DonorShape> chosen;
    for (const DonorShape& shape : shapes) {
        const DonorShape* existing = counterpart(own, shape);
        // Exporters leave rounding noise in shapes that were never sculpted.
        constexpr float dead_share = 0.02F;
        const bool is_there =
            existing != nullptr && largest_delta(existing->deltas) > dead_share * largest_delta(shape.deltas);
        if (is_chosen(shape.name, options.only) && !(options.missing_only && is_there))
            chosen.push_back(shape);
    }
    return chosen;
}

void install_shapes(const Asset& donor, std::span<const DonorShape> shapes, Asset head, const FlatRig& rig,
                    std::span<const DonorShape> own, const RetargetOptions& options,
                    const std::function<std::vector<Vec3>(const DonorShape&)>& deltas_of,
                    Retargeted& result) {
    std::vector<Shape> made(shapes.size());
    parallel_for(shapes.size(), [&](std::size_t s) { made[s] = sparse_shape(deltas_of(shapes[s])); });

    std::vector<int> old_counts;
    old_counts.reserve(head.meshes.size());
    for (const Mesh& mesh : head.meshes) old_counts.push_back(static_cast<int>(mesh.targets.size()));
    std::set<std::pair<int, int>> changed;
    std::vector<DonorShape> installed;
    for (std::size_t s = 0; s < shapes.size(); ++s) {
        if (made[s].vertices.empty()) {
            result.left_out.push_back(shapes[s].name);
            continue;
        }
        // A shape that is replaced keeps its targets and their names, which curves and applications refer to.
        const DonorShape* existing = counterpart(own, shapes[s]);
        std::vector<ShapeSource> sources;
        const std::string& name = shapes[s].name;
        for (std::size_t i = 0; existing != nullptr && i < existing->targets.size(); ++i) {
            const auto [mesh, target] = existing->targets[i];
            for (std::size_t set = 0; set < head.meshes[mesh].vertex_sets.size(); ++set)
                set_shape(head.meshes[mesh], set, target, {});
            sources.push_back({mesh, target});
            changed.emplace(mesh, target);
        }
        add_world_deltas(head, rig, name, made[s], sources);
        (existing != nullptr ? result.replaced : result.added).push_back(name);
        installed.push_back({name, shapes[s].standard, {}, shapes[s].targets});
    }
    for (int mesh = 0; mesh < std::ssize(head.meshes); ++mesh)
        for (int target = old_counts[mesh]; target < std::ssize(head.meshes[mesh].targets); ++target)
            changed.emplace(mesh, target);
    renew_normal_deltas(head, changed, options.corrections.normals);
    if (options.clips && carry_clips(donor, installed, head) == 0)
        result.notes.push_back(
            {Note::Kind::warning, "retarget/no-clips", "no clip of the donor drives the new shapes"});
    result.asset = std::move(head);
}

} // namespace morphkit
