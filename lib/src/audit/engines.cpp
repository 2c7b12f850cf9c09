#include "audit/engines.hpp"

#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "morphkit/audit.hpp"
#include "rig/pose.hpp"
#include "rig/shapes.hpp"

namespace morphkit {
namespace {

/// One layer of RGBA floats for each target. A layer of several rows has its last one padded.
std::uint64_t texture_bytes(const MorphLayout& layout, std::uint64_t texels_a_vertex,
                            std::uint64_t max_width) {
    const std::uint64_t texels = layout.vertices * texels_a_vertex;
    return 16 * layout.targets *
           (texels <= max_width ? texels : (texels + max_width - 1) / max_width * max_width);
}

std::uint64_t three_bytes(const MorphLayout& layout, std::uint64_t max_width) {
    return texture_bytes(layout,
                         layout.semantics.contains("COLOR_0")  ? 3
                         : layout.semantics.contains("NORMAL") ? 2
                                                               : 1,
                         max_width);
}

std::uint64_t babylon_bytes(const MorphLayout& layout, std::uint64_t max_width) {
    constexpr std::array morphable{"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"};
    return texture_bytes(
        layout,
        std::ranges::count_if(morphable, [&](const char* name) { return layout.semantics.contains(name); }),
        max_width);
}

std::uint64_t godot_bytes(const MorphLayout& layout, std::uint64_t /*max_width*/) {
    return layout.vertices * layout.targets *
           (12 + 4 * layout.semantics.count("NORMAL") + 4 * layout.semantics.count("TANGENT"));
}

template <std::uint64_t bytes>
std::uint64_t for_every_vertex(const MorphLayout& layout, std::uint64_t /*max_width*/) {
    return bytes * layout.vertices * layout.targets;
}

template <std::uint64_t bytes>
std::uint64_t for_moving_vertices(const MorphLayout& layout, std::uint64_t /*max_width*/) {
    return bytes * layout.deltas;
}

constexpr std::array<Engine, 7> table{{
    {"three", "three.js", false, 256, three_bytes},
    {"babylon", "Babylon.js", false, 256, babylon_bytes},
    {"filament", "Filament", true, 256, for_every_vertex<24>},
    {"godot", "Godot 4", true, 0, godot_bytes},
    {"bevy", "Bevy", true, 64, for_every_vertex<36>},
    {"unity", "Unity", true, 0, for_moving_vertices<40>},
    {"unreal", "Unreal 5", true, 0, for_moving_vertices<28>},
}};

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

std::span<const Engine> engines() {
    return table;
}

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
            for (const Shape& shape : set.shapes)
                layout.deltas +=
                    std::ranges::count_if(shape.vertices, [&](std::uint32_t v) { return is_drawn[v]; });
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

std::vector<std::string> engine_ids() {
    std::vector<std::string> ids;
    for (const Engine& engine : engines()) ids.emplace_back(engine.id);
    return ids;
}

const Engine& engine_named(std::string_view id) {
    for (const Engine& engine : engines())
        if (engine.id == id) return engine;
    fail(ErrorCode::invalid_options, "the engine \"{}\" is not one of {}", id, joined(engine_ids()));
}

} // namespace morphkit
