#pragma once

#include "ops/compress/merge/pieces.hpp"

namespace morphkit::merging {

/// What the materials of one atlas must have in common.
struct AtlasKind {
    std::string key;
    std::string obstacle; ///< Unless it is empty, why the piece can share a draw only with its own material.
};

AtlasKind atlas_kind(const Asset& asset, const Piece& piece);

/// Packs the maps of these pieces' materials, which are of one kind, into new images, and points the pieces'
/// UVs there. Each list is one draw, and gets a new material. If they do not fit, the face's are the last to
/// shrink, and a note says so.
void pack_atlas(Asset& asset, std::span<const std::vector<Piece*>> draws, std::uint32_t largest_side,
                std::vector<Note>& notes);

} // namespace morphkit::merging
