#pragma once

#include "ops/compress/merge/pieces.hpp"

namespace morphkit::merging {

/// Sorts the pieces into the fewest draws that keep morph memory within its allowance. Pieces of different
/// `kinds` stay apart.
std::vector<std::vector<Piece*>> choose_draws(const Asset& asset, std::vector<Piece>& pieces,
                                              std::span<const std::string> kinds, std::uint64_t allowance);

/// What a dense engine holds for these as one primitive, in texels.
std::uint64_t morph_texels(std::uint64_t vertices, std::uint64_t targets, bool has_normals);

/// The pieces as one vertex set with these targets, and one primitive.
Mesh joined_mesh(std::span<Piece* const> pieces, std::vector<Target> targets);

} // namespace morphkit::merging
