#include "io/morph_memory.hpp"

#include <algorithm>

#include "model/rig/pose.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

std::set<std::string> used_semantics(const VertexSet& set) {
    std::set<std::string> semantics{"POSITION"};
    for (const Shape& shape : set.shapes) {
        if (!set.normals.empty() &&
            std::ranges::any_of(shape.normals, [](Vec3 delta) { return delta != Vec3{}; }))
            semantics.insert("NORMAL");
        for (const Attribute& deltas : shape.attributes) semantics.insert(deltas.semantic);
    }
    return semantics;
}

} // namespace

std::vector<MorphLayout> morph_layouts(const Asset& asset, const TargetSemantics& declared) {
    std::set<int> meshes;
    for (const int node : drawn_nodes(asset)) meshes.insert(asset.nodes[node].mesh);
    std::vector<MorphLayout> layouts;
    for (const int m : meshes) {
        const Mesh& mesh = asset.meshes[m];
        for (std::size_t p = 0; !mesh.targets.empty() && p < mesh.primitives.size(); ++p) {
            const VertexSet& set = mesh.vertex_sets[mesh.primitives[p].vertex_set];
            MorphLayout layout{m, set.positions.size(), mesh.targets.size(), 0,
                               declared.empty() ? used_semantics(set) : declared[m][p]};
            if (layout.semantics.empty()) continue;
            std::vector<bool> is_drawn(set.positions.size());
            for (const std::uint32_t index : mesh.primitives[p].indices) is_drawn[index] = true;
            std::vector<bool> moves(set.positions.size());
            for (const Shape& shape : set.shapes)
                for (const std::uint32_t v : shape.vertices) {
                    layout.deltas += is_drawn[v];
                    moves[v] = true;
                }
            layout.moving_vertices = std::count(moves.begin(), moves.end(), true);
            layout.undrawn_vertices = std::count(is_drawn.begin(), is_drawn.end(), false);
            layouts.push_back(std::move(layout));
        }
    }
    return layouts;
}

std::uint64_t morph_bytes(const Engine& engine, std::span<const MorphLayout> layouts,
                          std::uint64_t max_texture_size) {
    std::uint64_t total = 0;
    for (const MorphLayout& layout : layouts) total += engine.bytes(layout, max_texture_size);
    return total;
}

} // namespace morphkit
