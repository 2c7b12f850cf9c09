#include "io/engines.hpp"

#include <algorithm>
#include <array>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "model/rig/extensions.hpp"
#include "morphkit/engines.hpp"
#include <bit>
#include <cmath>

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

/// As integrations/web/sparse-morphs.js lays them out: a texture of words, and one of weights.
std::uint64_t sparse_three_bytes(const MorphLayout& layout, std::uint64_t max_width) {
    if (layout.semantics.contains("COLOR_0")) return three_bytes(layout, max_width);
    const auto padded = [](std::uint64_t texels) {
        const std::uint64_t width =
            std::bit_ceil(static_cast<std::uint64_t>(std::ceil(std::sqrt(double(texels)))));
        return 4 * ((texels + width - 1) / width * width);
    };
    return padded(layout.vertices + 1 + layout.deltas * (2 + layout.semantics.count("NORMAL"))) +
           padded(layout.targets);
}

std::uint64_t babylon_bytes(const MorphLayout& layout, std::uint64_t max_width) {
    constexpr std::array morphable{"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"};
    return texture_bytes(
        layout,
        std::ranges::count_if(morphable, [&](const char* name) { return layout.semantics.contains(name); }),
        max_width);
}

/// A float position and a packed normal and tangent, whether or not the targets have those.
std::uint64_t godot_bytes(const MorphLayout& layout, std::uint64_t /*max_width*/) {
    return 20 * (layout.vertices - std::min(layout.undrawn_vertices, layout.vertices)) * layout.targets;
}

template <std::uint64_t bytes>
std::uint64_t for_every_vertex(const MorphLayout& layout, std::uint64_t /*max_width*/) {
    return bytes * layout.vertices * layout.targets;
}

template <std::uint64_t bytes>
std::uint64_t for_moving_vertices(const MorphLayout& layout, std::uint64_t /*max_width*/) {
    return bytes * layout.deltas;
}

/// Half floats for the vertices that any target moves, in a texture for positions and one for normals.
std::uint64_t playcanvas_bytes(const MorphLayout& layout, std::uint64_t /*max_width*/) {
    return 8 * layout.moving_vertices * layout.targets * (1 + layout.semantics.count("NORMAL"));
}

/// A float position and a packed tangent frame, in rows of a fixed width.
std::uint64_t filament_bytes(const MorphLayout& layout, std::uint64_t /*max_width*/) {
    constexpr std::uint64_t row = 2048;
    const std::uint64_t texels =
        layout.vertices <= row ? layout.vertices : (layout.vertices + row - 1) / row * row;
    return 24 * texels * layout.targets;
}

} // namespace

std::span<const Engine> engines() {
    using enum gltf::ViewlessAccessors;
    static const decltype(Engine::extensions) read_by_three{
        ext_meshopt, khr_meshopt, khr_draco, khr_quantization, ext_webp, khr_basisu, morphkit_predictive};
    static const std::vector<Engine> table{
        {.id = "three",
         .name = "three.js",
         .extensions = read_by_three,
         .bytes = three_bytes,
         .is_estimate = false,
         .target_limit = 256},
        {.id = "babylon",
         .name = "Babylon.js",
         .extensions = {ext_meshopt, khr_draco, khr_quantization, ext_webp, khr_basisu, morphkit_predictive},
         .skin_weights = 8,
         .bytes = babylon_bytes,
         .is_estimate = false,
         .target_limit = 256},
        {.id = "playcanvas",
         .name = "PlayCanvas",
         .extensions = {ext_meshopt, khr_meshopt, khr_draco, khr_quantization, ext_webp, khr_basisu},
         .bytes = playcanvas_bytes},
        {.id = "filament",
         .name = "Filament",
         .extensions = {ext_meshopt, khr_draco, khr_quantization, khr_basisu},
         .viewless = never,
         .culls_skins_by_node = true,
         .bytes = filament_bytes,
         .target_limit = 256},
        {.id = "godot",
         .name = "Godot 4",
         .extensions = {ext_webp, khr_basisu},
         .viewless = if_sparse,
         .is_editor = true,
         .keeps_default_weights = false,
         .skin_weights = 8,
         .bytes = godot_bytes,
         .is_estimate = false},
        {.id = "bevy",
         .name = "Bevy",
         .viewless = if_sparse,
         .reads_jpeg = false,
         .bytes = for_every_vertex<48>,
         .target_limit = 256},
        {.id = "unity",
         .name = "Unity",
         .extensions = {khr_quantization},
         .viewless = if_sparse,
         .is_editor = true,
         .bytes = for_moving_vertices<40>},
        {.id = "unreal",
         .name = "Unreal 5",
         .extensions = {khr_quantization},
         .viewless = never,
         .is_editor = true,
         .skin_weights = 12,
         .bytes = for_moving_vertices<28>},
        {.id = "three-sparse",
         .name = "three.js with sparseMorphs",
         .extensions = read_by_three,
         .bytes = sparse_three_bytes,
         .is_estimate = false},
        {.id = "blender",
         .name = "Blender",
         .extensions = {khr_quantization},
         .is_editor = true,
         .skin_weights = ~0U,
         .memory_like = "three"},
        {.id = "univrm", .name = "UniVRM", .viewless = if_sparse, .is_editor = true, .memory_like = "unity"},
        {.id = "realitykit", .name = "RealityKit", .reads_gltf = false, .memory_like = "three"},
        {.id = "core", .name = "a loader of core glTF", .viewless = never, .memory_like = "three"},
    };
    return table;
}

std::span<const Engine> modelled_engines() {
    return {engines().begin(), std::ranges::find(engines(), nullptr, &Engine::bytes)};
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

const Engine& memory_model(std::string_view id) {
    const Engine& engine = engine_named(id);
    return engine.bytes != nullptr ? engine : engine_named(engine.memory_like);
}

} // namespace morphkit
