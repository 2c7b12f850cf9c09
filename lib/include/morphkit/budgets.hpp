#pragma once

#include <cstdint>
#include <optional>

namespace morphkit {

/// The most that a rig may take. One that is absent is not judged.
struct Budgets {
    std::optional<std::uint64_t> file_bytes;
    std::optional<std::uint64_t> gpu_bytes;       ///< Morph memory in the chosen engine.
    std::optional<std::uint64_t> targets;         ///< On one mesh.
    std::optional<std::uint64_t> gpu_total_bytes; ///< Morphs, textures, vertices and indices.
    std::optional<std::uint64_t> triangles;
    std::optional<std::uint64_t> draw_calls;   ///< One for each material of each mesh that is drawn.
    std::optional<std::uint64_t> texture_size; ///< Texels on an image's longer side.
    std::optional<std::uint64_t> joints, skinned_meshes, rigid_meshes;
    std::optional<std::uint64_t> compressed_texture_bytes; ///< At one byte a texel, with mipmaps.

    friend bool operator==(const Budgets&, const Budgets&) = default;
};

} // namespace morphkit
