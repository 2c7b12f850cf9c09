#pragma once

#include <span>

#include "formats/gltf/stored_layout.hpp"

namespace morphkit {

inline constexpr std::uint64_t default_max_texture_size = 16384;

/// What the targets of one primitive hold.
struct MorphLayout {
    int mesh = none;
    std::uint64_t vertices = 0;
    std::uint64_t targets = 0;
    std::uint64_t deltas = 0; ///< Vertices that move, summed over the targets.
    std::set<std::string> semantics;
};

struct Engine {
    std::string_view id;
    std::string_view name;
    bool is_estimate;           ///< From older source or documentation, not checked against the engine.
    std::uint64_t target_limit; ///< For one mesh. Zero if there is none.
    std::uint64_t (*bytes)(const MorphLayout&, std::uint64_t max_texture_size);
};

/// three.js comes first.
std::span<const Engine> engines();

/// Throws `Error` for an unknown id.
const Engine& engine_named(std::string_view id);

/// One for each primitive with targets of a mesh that is drawn. Without `declared`, targets are taken
/// to declare what they use, as in a file that morphkit writes.
std::vector<MorphLayout> morph_layouts(const Asset& asset, const TargetSemantics& declared = {});

std::uint64_t morph_bytes(const Engine& engine, std::span<const MorphLayout> layouts,
                          std::uint64_t max_texture_size = default_max_texture_size);

} // namespace morphkit
