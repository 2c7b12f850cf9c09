#pragma once

#include <set>
#include <span>
#include <string_view>

#include "io/gltf/plan.hpp"

// What each engine loads, and what morph targets cost it. docs/shipping.md says how each row is known.
namespace morphkit {

/// What the targets of one primitive hold.
struct MorphLayout {
    int mesh = none;
    std::uint64_t vertices = 0;
    std::uint64_t targets = 0;
    std::uint64_t deltas = 0; ///< Vertices that move, summed over the targets.
    std::set<std::string> semantics;
    std::uint64_t moving_vertices = 0;  ///< Under any target.
    std::uint64_t undrawn_vertices = 0; ///< Those of `vertices` that only other primitives use.
};

struct Engine {
    std::string_view id;
    std::string_view name;
    /// Of the extensions for storage and images, those that it reads unaided or with its usual decoder.
    std::set<std::string_view> extensions;
    gltf::ViewlessAccessors viewless = gltf::ViewlessAccessors::any;
    bool is_editor = false;           ///< People work on what it imports, so meshes keep their units.
    bool culls_skins_by_node = false; ///< It places a skinned mesh's bounds by the node, not by the joints.
    bool reads_gltf = true;
    bool reads_jpeg = true;
    bool keeps_default_weights = true;

    std::uint32_t skin_weights = 4; ///< The most that it reads for a vertex.

    /// Null where another engine's figures stand in: that of `memory_like`.
    std::uint64_t (*bytes)(const MorphLayout&, std::uint64_t max_texture_size) = nullptr;
    std::string_view memory_like;
    bool is_estimate = true;        ///< `bytes` is not checked against the running engine.
    std::uint64_t target_limit = 0; ///< For one mesh. Zero if there is none.

    bool reads(std::string_view extension) const { return extensions.contains(extension); }
};

/// three.js comes first.
std::span<const Engine> engines();

/// Those that have figures of their own for memory.
std::span<const Engine> modelled_engines();

/// Throws `Error` for an unknown id.
const Engine& engine_named(std::string_view id);

/// The engine whose figures for memory serve for `id`.
const Engine& memory_model(std::string_view id);

} // namespace morphkit
