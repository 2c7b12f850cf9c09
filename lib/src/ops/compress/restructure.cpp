#include "ops/compress/restructure.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "model/names/selection.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/extensions.hpp"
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

[[noreturn]] void fail_for_no_match(const Asset& asset, std::string_view flag, const std::string& pattern) {
    std::vector<std::string> names;
    for (const Mesh& mesh : asset.meshes)
        for (const Target& target : mesh.targets) names.push_back(target.name);
    if (names.empty()) fail("{} {}: the rig has no shapes", flag, pattern);
    if (is_group(pattern)) fail("{} {}: the rig has no shape of this group", flag, pattern);
    std::ranges::copy(selection_groups(), std::back_inserter(names));
    fail("{} {}: no shape matches; the nearest name is \"{}\"", flag, pattern, nearest_match(pattern, names));
}

/// For each mesh, the targets that `pattern` selects. An in-between goes with its channel.
std::vector<std::vector<bool>> select_targets(const Asset& asset, const std::string& pattern,
                                              std::string_view flag, const Aliases& aliases) {
    std::vector<std::vector<bool>> selected;
    bool has_any = false;
    for (const Mesh& mesh : asset.meshes) {
        const std::vector<NameMatch> matches = match_targets(mesh, aliases);
        std::vector<bool>& on_mesh = selected.emplace_back(mesh.targets.size());
        for (std::size_t t = 0; t < on_mesh.size(); ++t) {
            const std::size_t main =
                mesh.targets[t].in_between_of == none ? t : mesh.targets[t].in_between_of;
            on_mesh[t] = selects(pattern, mesh.targets[main].name, matches[main].shape);
            has_any |= on_mesh[t];
        }
    }
    // One list of groups may serve many rigs, so only a name that matches nothing is taken for a mistake.
    if (!has_any && !(flag == "--shapes" && is_group(pattern))) fail_for_no_match(asset, flag, pattern);
    return selected;
}

void bake(Asset& asset, const std::string& pattern, float weight, const Aliases& aliases) {
    const std::vector<std::vector<bool>> selected = select_targets(asset, pattern, "--bake", aliases);
    for (int m = 0; m < std::ssize(asset.meshes); ++m) {
        Mesh& mesh = asset.meshes[m];
        std::vector<float> weights(mesh.targets.size());
        for (std::size_t t = 0; t < weights.size(); ++t) weights[t] = selected[m][t] ? weight : 0;
        apply_in_betweens(mesh.targets, weights);
        for (VertexSet& set : mesh.vertex_sets)
            for (std::size_t t = 0; t < weights.size(); ++t)
                if (weights[t] != 0) bake_shape(set, set.shapes[t], weights[t]);
        remove_targets(asset, m, selected[m]);
    }
}

void keep_only(Asset& asset, const std::vector<std::string>& patterns, const Aliases& aliases) {
    std::vector<std::vector<bool>> is_removed;
    for (const Mesh& mesh : asset.meshes) is_removed.emplace_back(mesh.targets.size(), true);
    for (const std::string& pattern : patterns) {
        const std::vector<std::vector<bool>> selected = select_targets(asset, pattern, "--shapes", aliases);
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
        fail_for_no_match(asset, "--shapes", patterns[0]);
    for (int m = 0; m < std::ssize(asset.meshes); ++m) remove_targets(asset, m, is_removed[m]);
}

/// Each pose takes its correctives with it.
void keep_only_poses(Asset& asset, const std::vector<std::string>& patterns, const Aliases& aliases) {
    Asset kept{.meshes = {poses_as_targets(asset)}};
    keep_only(kept, patterns, aliases);
    const std::vector<Target>& targets = kept.meshes[0].targets;
    std::vector<std::string> dropped;
    for (const ShapePose& pose : shape_poses(asset))
        if (std::ranges::find(targets, pose.name, &Target::name) == targets.end())
            dropped.push_back(pose.name);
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

} // namespace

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

void restructure(Asset& asset, const Restructuring& changes, const Aliases& aliases) {
    const bool is_on_joints = !shape_poses(asset).empty();
    if (!changes.bake.empty() && is_on_joints)
        fail(ErrorCode::invalid_options,
             "its shapes are on joints, so --bake cannot add them to the mesh; run `bones --bake` first");
    for (const auto& [name, weight] : changes.bake) bake(asset, name, weight, aliases);
    if (!changes.keep.empty()) (is_on_joints ? keep_only_poses : keep_only)(asset, changes.keep, aliases);
    for (int m = 0, count = static_cast<int>(asset.meshes.size()); m < count; ++m) {
        if (changes.drop_normals) drop_normals(asset.meshes[m]);
        if (changes.split_still || changes.drop_empty) drop_noise(asset.meshes[m]);
        if (changes.split_still) split_still(asset, m);
        if (changes.drop_empty) remove_targets(asset, m, empty_targets(asset.meshes[m]));
    }
}

} // namespace morphkit
