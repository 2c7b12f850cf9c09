#include "ops/compress/grid.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/geometry/disjoint_sets.hpp"
#include "base/geometry/transform.hpp"
#include "base/geometry/weld.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// Half a cell's diagonal is 0.866. The rest lets points that nearly coincide be rounded as one.
constexpr double covering_radius = 0.871;

/// Floats have 24 bits, and the base mesh uses two of them for fractions of a step.
constexpr double most_steps = 1 << 20;

/// Loaders pose in single precision: a few roundings of the largest coordinate.
constexpr double float_noise = 2e-7;

/// Meshes that share a skin share its matrices, and meshes that touch must round alike.
std::vector<std::vector<int>> coupled_meshes(const Asset& asset,
                                             const std::vector<MeshPlacement>& placements) {
    DisjointSets groups(asset.meshes.size());
    std::map<int, int> mesh_of_skin;
    for (const Node& node : asset.nodes)
        if (node.mesh != none && node.skin != none)
            groups.join(node.mesh, mesh_of_skin.try_emplace(node.skin, node.mesh).first->second);

    std::vector<Vec3> positions;
    std::vector<int> mesh_of_vertex;
    for (int m = 0; asset.meshes.size() > 1 && m < std::ssize(asset.meshes); ++m) {
        for (const VertexSet& set : asset.meshes[m].vertex_sets)
            positions.insert(positions.end(), set.positions.begin(), set.positions.end());
        mesh_of_vertex.resize(positions.size(), m);
    }
    const Welding welding = weld_by_position(positions);
    std::vector<int> mesh_of_point(welding.point_count, none);
    for (std::size_t v = 0; v < positions.size(); ++v) {
        const int mesh = mesh_of_vertex[v], other = std::exchange(mesh_of_point[welding.point_of[v]], mesh);
        if (other == none || other == mesh || !placements[mesh].is_known || !placements[other].is_known)
            continue;
        if (std::abs(placements[mesh].largest_stretch / placements[other].largest_stretch - 1) < 0.01)
            groups.join(mesh, other);
    }
    std::map<std::size_t, std::vector<int>> by_root;
    for (int m = 0; m < std::ssize(asset.meshes); ++m) by_root[groups.find(m)].push_back(m);
    std::vector<std::vector<int>> result;
    result.reserve(by_root.size());
    for (auto& entry : by_root) result.push_back(std::move(entry.second));
    return result;
}

/// For each mesh, whether its units can change without anything else noticing.
std::vector<bool> rescalable_meshes(const Asset& asset, bool scales_skinned_nodes) {
    const std::vector<std::string> extensions = used_extensions(asset);
    // A volume's thickness is in mesh units, and a pointer may animate any scale.
    const bool has_mesh_units = std::ranges::any_of(extensions, [](const std::string& name) {
        return name == "KHR_materials_volume" || name == khr_animation_pointer || !is_known_extension(name);
    });
    // VRM hangs colliders and springs on any node.
    const bool has_vrm =
        std::ranges::any_of(extensions, [](const std::string& name) { return name.starts_with("VRM"); });
    std::set<int> fixed_nodes;
    for (const Skin& skin : asset.skins) fixed_nodes.insert(skin.joints.begin(), skin.joints.end());
    std::set<int> placed_nodes = fixed_nodes;
    for (const Clip& clip : asset.clips)
        for (const Channel& channel : clip.channels)
            if (channel.property == Property::scale) fixed_nodes.insert(channel.node);

    for (const Clip& clip : asset.clips)
        for (const Channel& channel : clip.channels)
            if (channel.property != Property::weights) placed_nodes.insert(channel.node);
    // A child that only draws more of the same object, as `split_still` makes, can take the inverse scale.
    const auto is_part = [&](int child) {
        const Node& node = asset.nodes[child];
        return node.mesh != none && node.children.empty() && node.kept.empty() && !node.matrix &&
               node.transform == Transform() && !placed_nodes.contains(child);
    };
    std::vector<bool> can_rescale(asset.meshes.size(), !has_mesh_units);
    for (int n = 0; n < std::ssize(asset.nodes); ++n) {
        const Node& node = asset.nodes[n];
        if (node.mesh == none) continue;
        const bool is_plain_leaf = std::ranges::all_of(node.children, is_part) && !fixed_nodes.contains(n) &&
                                   !has_vrm && node.kept.find("\"extensions\"") == std::string::npos &&
                                   node.kept.find("\"camera\"") == std::string::npos;
        const bool is_all_skinned = std::ranges::all_of(
            asset.meshes[node.mesh].vertex_sets, [](const VertexSet& set) { return set.influences > 0; });
        if (!(node.skin == none ? is_plain_leaf : is_all_skinned && (is_plain_leaf || !scales_skinned_nodes)))
            can_rescale[node.mesh] = false;
    }
    return can_rescale;
}

/// The largest coordinate and the largest delta, in mesh space.
std::pair<double, double> extent_of(const Asset& asset, const std::vector<int>& meshes) {
    float coordinate = 0, delta = 0;
    for (const int m : meshes) {
        for (const VertexSet& set : asset.meshes[m].vertex_sets) {
            for (const Vec3 p : set.positions)
                coordinate = std::max({coordinate, std::abs(p.x), std::abs(p.y), std::abs(p.z)});
            for (const Shape& shape : set.shapes) delta = std::max(delta, largest_delta(shape));
        }
    }
    return {coordinate, delta};
}

/// Rounding a lattice to another of much the same step adds noise, which costs more than the finer step does.
void adopt_input_lattice(const Asset& asset, const std::vector<int>& meshes, Grid& grid) {
    std::vector<std::span<const float>> streams;
    for (const int m : meshes)
        for (const VertexSet& set : asset.meshes[m].vertex_sets)
            for (const Shape& shape : set.shapes) streams.push_back(gltf::floats_of(shape.positions));
    double step = std::numeric_limits<double>::infinity();
    for (const std::span<const float> stream : streams)
        for (const float value : stream)
            if (value != 0) step = std::min<double>(step, std::abs(value));
    constexpr double finest_share = 0.6, off_lattice = 0.01;
    if (step < finest_share * grid.step || step > grid.step) return;
    for (const std::span<const float> stream : streams)
        for (const float value : stream)
            if (std::abs(std::remainder(value / step, 1.0)) > off_lattice) return;
    grid.step = step;
    grid.is_inputs_own = true;
}

} // namespace

std::vector<Grid> choose_grids(const Asset& asset, const std::vector<MeshPlacement>& placements,
                               double budget_m, const EncodingOptions& options) {
    const std::vector<bool> can_rescale = rescalable_meshes(asset, options.scales_skinned_nodes);
    // Draco's decoder rebuilds each position in single precision, which rounds it again.
    const double stored_noise = (options.codec == Codec::draco ? 4 : 1) * float_noise;
    std::vector<Grid> grids;
    for (std::vector<int>& meshes : coupled_meshes(asset, placements)) {
        const auto [coordinate, delta] = extent_of(asset, meshes);
        double radius = std::numeric_limits<double>::infinity(), cone_deg = options.max_normal_error_deg;
        for (const int m : meshes) {
            const MeshPlacement& placed = placements[m];
            const double left_m = budget_m - placed.spent_m - float_noise * placed.farthest_m;
            radius = std::min(radius, placed.is_known ? left_m / placed.largest_stretch -
                                                            stored_noise * (coordinate + delta)
                                                      : 0);
            cone_deg = std::min(cone_deg, 0.995 * (options.max_normal_error_deg - placed.spent_deg) /
                                              placed.distortion);
        }
        Grid grid{.step = static_cast<float>(radius / covering_radius),
                  .normal_cone_deg = cone_deg,
                  .floats_only = options.floats_only};
        if (options.lossless ||
            !(grid.step > 0 && coordinate + delta < grid.step * most_steps && std::isfinite(grid.step))) {
            grid.step = 1;
        } else if (!options.keep_transforms && !options.floats_only &&
                   std::ranges::all_of(meshes, [&](int m) { return can_rescale[m]; })) {
            grid.kind = GridKind::rescaled;
            adopt_input_lattice(asset, meshes, grid);
        } else if (!uses_meshopt(options.codec) && !options.floats_only && grid.step >= 1.0 / 32767 &&
                   delta + 2 * grid.step < 1 && coordinate < most_steps / 32767) {
            grid.kind = GridKind::fraction;
            grid.step = 1.0 / 32767;
        } else {
            grid.kind = GridKind::binary;
            grid.step = std::exp2(std::floor(std::log2(grid.step)));
        }
        grid.radius = radius / grid.step;
        grid.meshes = std::move(meshes);
        grids.push_back(std::move(grid));
    }
    return grids;
}

void absorb_steps(const std::vector<Grid>& grids, bool scales_skinned_nodes, std::vector<Node>& nodes,
                  std::vector<Skin>& skins) {
    std::map<int, double> step_of_mesh, step_of_skin;
    for (const Grid& grid : grids)
        for (const int mesh : grid.meshes)
            if (grid.kind == GridKind::rescaled) step_of_mesh[mesh] = grid.step;
    for (Node& node : nodes) {
        if (!step_of_mesh.contains(node.mesh)) continue;
        const double step = step_of_mesh[node.mesh];
        if (node.skin != none) step_of_skin[node.skin] = step;
        if (node.skin != none && !scales_skinned_nodes) continue;
        if (node.matrix)
            node.matrix = *node.matrix * scale_matrix({step, step, step});
        else
            node.transform.scale *= step;
        for (const int child : node.children) nodes[child].transform.scale *= 1 / step;
    }
    for (const auto& [skin, step] : step_of_skin)
        for (Mat4& matrix : skins[skin].inverse_binds) matrix = matrix * scale_matrix({step, step, step});
}

} // namespace morphkit
