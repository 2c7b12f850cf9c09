#include "model/rig/mesh_normals.hpp"

#include <algorithm>
#include <numeric>

#include "base/core/parallel.hpp"
#include "base/geometry/normals.hpp"
#include "model/rig/in_betweens.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/surface.hpp"

namespace morphkit {
namespace {

/// Exporters that mean "no change" write rounding noise of about 1e-7 as often as zero.
constexpr float normal_noise = 1e-5F;

/// The entries of `whole` for the vertices from `first` up to `end`, counted from `first`.
Shape slice(const Shape& whole, std::uint32_t first, std::uint32_t end) {
    Shape part = entries_between(whole, first, end);
    for (std::uint32_t& v : part.vertices) v -= first;
    return part;
}

/// `fresh` with the further streams of `old`, such as tangents.
Shape with_attributes(Shape fresh, const Shape& old, std::size_t vertex_count) {
    if (old.attributes.empty()) return fresh;
    Shape dense{std::vector<std::uint32_t>(vertex_count), dense_deltas(fresh, fresh.positions, vertex_count),
                dense_deltas(fresh, fresh.normals, vertex_count), old.attributes};
    std::iota(dense.vertices.begin(), dense.vertices.end(), 0U);
    for (Attribute& attribute : dense.attributes) {
        const std::size_t width = attribute.width;
        std::vector<float> values(vertex_count * width);
        for (std::size_t i = 0; i < old.vertices.size(); ++i)
            std::copy_n(&attribute.values[i * width], width, &values[old.vertices[i] * width]);
        attribute.values = std::move(values);
    }
    drop_still_entries(dense);
    return dense;
}

} // namespace

void add_missing_normals(Mesh& mesh) {
    std::vector<std::size_t> lacking;
    for (std::size_t s = 0; s < mesh.vertex_sets.size(); ++s) {
        const std::vector<Vec3>& normals = mesh.vertex_sets[s].normals;
        const bool is_whole = !normals.empty() && std::ranges::find(normals, Vec3{}) == normals.end();
        if (!is_whole && !triangles_of(mesh, s).empty()) lacking.push_back(s);
    }
    if (lacking.empty()) return;
    const Surface surface = surface_of(mesh);
    const std::vector<Vec3> smooth = smooth_normals(surface.positions, surface.triangles, surface.welding);
    for (const std::size_t s : lacking) {
        VertexSet& set = mesh.vertex_sets[s];
        set.normals.resize(set.positions.size());
        for (std::size_t v = 0; v < set.normals.size(); ++v)
            if (set.normals[v] == Vec3{}) set.normals[v] = smooth[surface.first_vertex[s] + v];
    }
}

void recompute_normal_deltas(Mesh& mesh, std::span<const std::size_t> shapes) {
    if (shapes.empty()) return;
    const std::vector<std::size_t> targets = with_in_betweens(mesh, shapes);
    Surface surface = surface_of(mesh);
    std::vector<Vec3> normals(surface.positions.size());
    for (std::size_t s = 0; s < mesh.vertex_sets.size(); ++s)
        std::ranges::copy(mesh.vertex_sets[s].normals, normals.begin() + surface.first_vertex[s]);
    const NormalDeltas turned(std::move(surface.positions), std::move(normals), std::move(surface.triangles),
                              std::move(surface.welding));
    parallel_for(targets.size(), [&](std::size_t i) {
        const Shape whole = turned(surface_shape(mesh, surface, targets[i]));
        for (std::size_t s = 0; s < mesh.vertex_sets.size(); ++s) {
            VertexSet& set = mesh.vertex_sets[s];
            if (set.normals.empty()) continue;
            Shape& shape = set.shapes[targets[i]];
            shape = with_attributes(slice(whole, surface.first_vertex[s], surface.first_vertex[s + 1]), shape,
                                    set.positions.size());
        }
    });
}

void recompute_normal_deltas(Mesh& mesh) {
    std::vector<std::size_t> targets(mesh.targets.size());
    std::iota(targets.begin(), targets.end(), std::size_t{0});
    recompute_normal_deltas(mesh, targets);
}

std::size_t add_missing_normal_deltas(Mesh& mesh) {
    std::vector<std::size_t> targets;
    for (std::size_t target = 0; target < mesh.targets.size(); ++target) {
        bool moves = false, turns = false;
        for (const VertexSet& set : mesh.vertex_sets) {
            const Shape& shape = set.shapes[target];
            moves = moves || (!set.normals.empty() && !shape.vertices.empty());
            turns =
                turns || std::ranges::any_of(shape.normals, [](Vec3 n) { return length(n) > normal_noise; });
        }
        if (moves && !turns) targets.push_back(target);
    }
    recompute_normal_deltas(mesh, targets);
    return targets.size();
}

void remove_normal_deltas(Mesh& mesh) {
    for (VertexSet& set : mesh.vertex_sets)
        for (Shape& shape : set.shapes) {
            shape.normals = {};
            drop_still_entries(shape);
        }
}

} // namespace morphkit
