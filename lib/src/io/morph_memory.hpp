#pragma once

#include <span>

#include "io/engines.hpp"
#include "io/gltf/stored_layout.hpp"

namespace morphkit {

inline constexpr std::uint64_t default_max_texture_size = 16384;

/// One for each primitive with targets of a mesh that is drawn. Without `declared`, targets are taken
/// to declare what they use, as in a file that morphkit writes.
std::vector<MorphLayout> morph_layouts(const Asset& asset, const TargetSemantics& declared = {});

std::uint64_t morph_bytes(const Engine& engine, std::span<const MorphLayout> layouts,
                          std::uint64_t max_texture_size = default_max_texture_size);

} // namespace morphkit
