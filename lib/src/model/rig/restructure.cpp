#include "model/rig/restructure.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "model/names/selection.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shape_poses.hpp"
#include "model/rig/shape_references.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/standard_names.hpp"
#include "model/rig/vrm.hpp"

namespace morphkit {
namespace {

bool is_group(const std::string& pattern) {
    return std::ranges::count(selection_groups(), pattern) > 0;
}

[[noreturn]] void fail_for_no_match(const Asset& asset, const std::string& pattern) {
    std::vector<std::string> names;
    for (const Mesh& mesh : asset.meshes)
        for (const Target& target : mesh.targets) names.push_back(target.name);
    if (names.empty()) fail("no shape matches \"{}\": the rig has no shapes", pattern);
    if (is_group(pattern)) fail("no shape matches \"{}\": the rig has no shape of this group", pattern);
    std::ranges::copy(selection_groups(), std::back_inserter(names));
    fail("no shape matches \"{}\"; the nearest name is \"{}\"", pattern, nearest_match(pattern, names));
}

enum class Purpose { bake, keep };

/// For each mesh, the targets that `pattern` selects. An in-between goes with its channel.
std::vector<std::vector<bool>> select_targets(const Asset& asset, const std::string& pattern, Purpose purpose,
                                              const Aliases& aliases) {
    std::vector<std::vector<bool>> selected;
    bool has_any = false;
    for (const Mesh& mesh : asset.meshes) {
        const std::vector<NameMatch> matches = match_targets(mesh, aliases);
        std::vector<bool>& on_mesh = selected.emplace_back(mesh.targets.size());
        for (std::size_t t = 0; t < on_mesh.size(); ++t) {
            const std::size_t main =
                mesh.targets[t].in_between_of == none ? t : mesh.targets[t].in_between_of;
            // A like name is reason enough to keep a shape, but not to bake it.
            const bool is_meant = purpose == Purpose::keep || matches[main].is_known();
            on_mesh[t] = selects(pattern, mesh.targets[main].name, is_meant ? matches[main].shape : nullptr);
            has_any |= on_mesh[t];
        }
    }
    // One list of groups may serve many rigs, so only a name that matches nothing is taken for a mistake.
    if (!has_any && !(purpose == Purpose::keep && is_group(pattern))) fail_for_no_match(asset, pattern);
    return selected;
}

/// Removes targets, after adding each to the mesh at its weight.
void bake_targets(Asset& asset, int mesh, const std::vector<bool>& is_removed,
                  std::span<const float> weights) {
    for (VertexSet& set : asset.meshes[mesh].vertex_sets) {
        Shape sum;
        for (std::size_t t = 0; t < weights.size(); ++t)
            if (is_removed[t] && weights[t] != 0) sum = add_shapes(sum, set.shapes[t], weights[t]);
        bake_shape(set, sum, 1);
    }
    remove_targets(asset, mesh, is_removed);
}

void bake(Asset& asset, const std::string& pattern, float weight, const Aliases& aliases) {
    const std::vector<std::vector<bool>> selected = select_targets(asset, pattern, Purpose::bake, aliases);
    for (int m = 0; m < std::ssize(asset.meshes); ++m) {
        std::vector<float> weights(selected[m].size(), weight);
        apply_in_betweens(asset.meshes[m].targets, weights);
        bake_targets(asset, m, selected[m], weights);
    }
}

void keep_only(Asset& asset, const std::vector<std::string>& patterns, const Aliases& aliases,
               std::vector<Note>& notes) {
    // Instances that rest differently cannot share what is baked.
    const Pose rest = default_pose(asset);
    if (std::ranges::any_of(drawn_nodes(asset), [&](int node) {
            return rest.weights[node] != rest_weights(asset, asset.nodes[node].mesh);
        }))
        part_instances(asset, false);
    std::vector<std::vector<bool>> is_removed;
    for (const Mesh& mesh : asset.meshes) is_removed.emplace_back(mesh.targets.size(), true);
    for (const std::string& pattern : patterns) {
        const std::vector<std::vector<bool>> selected =
            select_targets(asset, pattern, Purpose::keep, aliases);
        for (std::size_t m = 0; m < selected.size(); ++m)
            for (std::size_t t = 0; t < selected[m].size(); ++t)
                if (selected[m][t]) is_removed[m][t] = false;
    }
    // A Perfect Sync avatar names its expressions, and its targets may be called anything.
    for (const VrmExpression& expression : vrm_expressions(asset)) {
        const auto keeps = [&](const std::string& pattern) {
            return selects(pattern, expression.name, match_name(aliased(expression.name, aliases)).shape);
        };
        for (const VrmBind& bind : expression.binds)
            if (bind.mesh != none && bind.target != none && bind.target < std::ssize(is_removed[bind.mesh]) &&
                std::ranges::any_of(patterns, keeps))
                is_removed[bind.mesh][bind.target] = false;
    }
    if (std::ranges::all_of(is_removed, [](const std::vector<bool>& on_mesh) {
            return std::ranges::count(on_mesh, false) == 0;
        }))
        fail_for_no_match(asset, patterns[0]);
    std::set<std::string> baked;
    for (int m = 0; m < std::ssize(asset.meshes); ++m) {
        const std::vector<float> weights = rest_weights(asset, m);
        for (std::size_t t = 0; t < weights.size(); ++t)
            if (is_removed[m][t] && weights[t] != 0)
                baked.insert(fmt::format("{} at {:g}", asset.meshes[m].targets[t].name, weights[t]));
        bake_targets(asset, m, is_removed[m], weights);
    }
    if (!baked.empty())
        notes.push_back({Note::Kind::info, "shapes/baked",
                         "baked into the mesh, at their default weights: " +
                             printable(joined(std::vector(baked.begin(), baked.end())))});
}

[[noreturn]] void refuse_baking_joints(const std::string& shape) {
    fail(ErrorCode::invalid_options,
         "its shapes are on joints, so \"{}\" cannot be baked into the mesh; turn the joints into shapes "
         "first",
         shape);
}

/// Each pose takes its correctives with it.
void keep_only_poses(Asset& asset, const std::vector<std::string>& patterns, const Aliases& aliases) {
    Asset kept{.meshes = {poses_as_targets(asset)}};
    std::vector<Note> unused;
    keep_only(kept, patterns, aliases, unused);
    const std::vector<Target>& targets = kept.meshes[0].targets;
    std::vector<std::string> dropped;
    for (const ShapePose& pose : shape_poses(asset)) {
        if (std::ranges::count(targets, pose.name, &Target::name) > 0) continue;
        if (pose.default_weight != 0) refuse_baking_joints(pose.name);
        dropped.push_back(pose.name);
    }
    drop_shape_poses(asset, dropped);
}

void drop_normals(Mesh& mesh) {
    for (VertexSet& set : mesh.vertex_sets) {
        for (Shape& shape : set.shapes) {
            shape.normals.clear();
            std::erase_if(shape.attributes,
                          [](const Attribute& deltas) { return deltas.semantic == "TANGENT"; });
            drop_still_entries(shape);
        }
    }
}

/// Leaves the moving triangles in `mesh` and returns a mesh of the others. It is empty if either would be.
Mesh split_off_still(Mesh& mesh) {
    std::vector<std::vector<bool>> touched;
    touched.reserve(mesh.vertex_sets.size());
    for (const VertexSet& set : mesh.vertex_sets) touched.push_back(touched_vertices(set));
    std::vector<Primitive> moving, still;
    for (const Primitive& primitive : mesh.primitives) {
        std::array<Primitive, 2> halves{primitive, primitive};
        for (Primitive& half : halves) half.indices.clear();
        const std::size_t unit = primitive.topology == Topology::triangles ? 3 : primitive.indices.size();
        for (std::size_t at = 0; at < primitive.indices.size(); at += unit) {
            const std::span corners(&primitive.indices[at], unit);
            const bool moves = std::ranges::any_of(
                corners, [&](std::uint32_t v) { return touched[primitive.vertex_set][v]; });
            for (const std::uint32_t v : corners) halves[moves ? 0 : 1].indices.push_back(v);
        }
        if (!halves[0].indices.empty()) moving.push_back(std::move(halves[0]));
        if (!halves[1].indices.empty()) still.push_back(std::move(halves[1]));
    }
    if (moving.empty()) return {};
    Mesh rest{.name = mesh.name + "_still", .primitives = std::move(still)};
    for (VertexSet& set : mesh.vertex_sets) {
        std::vector<Shape> shapes = std::exchange(set.shapes, {});
        rest.vertex_sets.push_back(set);
        set.shapes = std::move(shapes);
    }
    mesh.primitives = std::move(moving);
    unshare_vertex_sets(mesh);
    unshare_vertex_sets(rest);
    return rest;
}

} // namespace

void split_still(Asset& asset, int mesh) {
    std::vector<int> users;
    for (int n = 0; n < std::ssize(asset.nodes); ++n) {
        if (asset.nodes[n].mesh != mesh) continue;
        if (asset.nodes[n].kept.find(ext_instancing) != std::string::npos) return;
        users.push_back(n);
    }
    const std::vector<bool> is_empty = empty_targets(asset.meshes[mesh]);
    if (std::ranges::find(is_empty, false) == is_empty.end()) return remove_targets(asset, mesh, is_empty);
    for (const std::string& name : used_extensions(asset))
        if (!is_known_extension(name))
            fail("meshes cannot be split, since the unknown extension {} may refer to their parts", name);
    Mesh rest = split_off_still(asset.meshes[mesh]);
    if (rest.primitives.empty()) return;
    asset.meshes.push_back(std::move(rest));
    for (const int user : users) {
        const int added = static_cast<int>(asset.nodes.size());
        asset.nodes[user].children.push_back(added);
        asset.nodes.push_back({.name = asset.nodes[user].name + "_still",
                               .mesh = static_cast<int>(asset.meshes.size()) - 1,
                               .skin = asset.nodes[user].skin});
        copy_vrm_annotation(asset, user, added);
    }
}

void drop_noise(Mesh& mesh) {
    // A few roundings of the largest coordinate, and a turn of 0.06 degrees.
    constexpr float position_noise = 1e-6F, normal_noise = 1e-3F;
    float extent = 0;
    for (const VertexSet& set : mesh.vertex_sets)
        for (const Vec3 position : set.positions) extent = std::max(extent, length(position));
    for (VertexSet& set : mesh.vertex_sets) {
        for (Shape& shape : set.shapes) {
            for (Vec3& delta : shape.positions)
                if (length(delta) < position_noise * extent) delta = {};
            for (Vec3& delta : shape.normals)
                if (length(delta) < normal_noise) delta = {};
            drop_still_entries(shape);
        }
    }
}

std::vector<bool> empty_targets(const Mesh& mesh) {
    std::vector<bool> is_empty(mesh.targets.size(), true);
    for (const VertexSet& set : mesh.vertex_sets)
        for (std::size_t t = 0; t < is_empty.size(); ++t)
            if (!set.shapes[t].vertices.empty()) is_empty[t] = false;
    // A channel needs its main target for as long as an in-between moves something.
    for (std::size_t t = 0; t < is_empty.size(); ++t)
        if (!is_empty[t] && mesh.targets[t].in_between_of != none)
            is_empty[mesh.targets[t].in_between_of] = false;
    return is_empty;
}

std::vector<bool> touched_vertices(const VertexSet& set) {
    std::vector<bool> touched(set.positions.size());
    for (const Shape& shape : set.shapes)
        for (const std::uint32_t v : shape.vertices) touched[v] = true;
    return touched;
}

std::vector<Note> restructure(Asset& asset, const Restructuring& changes, const Aliases& aliases) {
    const bool is_on_joints = !shape_poses(asset).empty();
    const std::vector<VrmExpression> expressions = vrm_expressions(asset);
    std::vector<Note> notes;
    for (const auto& [name, weight] : changes.bake) {
        if (is_on_joints) refuse_baking_joints(name);
        bake(asset, name, weight, aliases);
    }
    if (!changes.keep.empty() && is_on_joints) keep_only_poses(asset, changes.keep, aliases);
    if (!changes.keep.empty() && !is_on_joints) keep_only(asset, changes.keep, aliases, notes);
    for (int m = 0, count = static_cast<int>(asset.meshes.size()); m < count; ++m) {
        if (changes.drop_normals) drop_normals(asset.meshes[m]);
        if (changes.split_still || changes.drop_empty) drop_noise(asset.meshes[m]);
        if (changes.split_still) split_still(asset, m);
        if (changes.drop_empty) remove_targets(asset, m, empty_targets(asset.meshes[m]));
    }
    const std::vector<VrmExpression> left = vrm_expressions(asset);
    for (std::size_t e = 0; e < left.size(); ++e)
        if (left[e].binds.empty() && !expressions[e].binds.empty())
            notes.push_back(
                {Note::Kind::loss, "vrm/emptied-expression",
                 fmt::format("the expression \"{}\" has lost all of its shapes", printable(left[e].name))});
    return notes;
}

} // namespace morphkit
