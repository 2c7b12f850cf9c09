#pragma once

#include "ops/compress/merge/pieces.hpp"

// The weights of a merged mesh's targets: at rest, in clips, and under a VRM's expressions.
namespace morphkit::merging {

/// Whether each shape that both pieces have is driven alike on both, so that one target can serve them.
bool are_driven_alike(const Asset& asset, const Piece& a, const Piece& b);

/// Where a merged mesh's target takes its weights from.
struct Slider {
    int node = none, target = none;
};

/// Each name, in the order of the meshes, from the piece that it moves furthest.
std::vector<Slider> sliders_of(const Asset& asset, std::span<const Piece* const> pieces);

std::vector<Target> targets_of(const Asset& asset, std::span<const Slider> sliders);

/// Absent if the clip drives none of them.
std::optional<Channel> merged_channel(const Asset& asset, const Clip& clip, std::span<const Slider> sliders);

} // namespace morphkit::merging
