#pragma once

#include <span>
#include <string>
#include <vector>

#include "face/portrait.hpp"
#include "model/rig/sliders.hpp"
#include "morphkit/validate.hpp"

// The poses that a sheet shows. A shape answers to its own name and to the standard name that it means.
namespace morphkit {

struct Tile {
    std::string label;
    std::vector<float> weights; ///< One for each shape of the rig.
    std::optional<Pose> pose;   ///< For a moment of a clip, in place of `weights`.
    std::optional<Finding> finding;
    std::optional<Framing> close_up; ///< In place of the whole face. Its middle is ringed.
};

/// One pose, passing through in-betweens. Throws `Error` for a name that no shape answers to.
Tile tile_of(const Asset& asset, const FlatRig& rig, std::span<const Slider> sliders,
             const Aliases& aliases = {});

/// The neutral, then each shape that matches a glob. With no globs: every shape, and those combinations
/// that show what the shapes alone cannot. Throws `Error` for a glob that matches nothing.
std::vector<Tile> shape_tiles(const Asset& asset, const FlatRig& rig, std::span<const std::string> globs,
                              const Aliases& aliases = {});

/// Evenly spaced moments of a clip, from its start to its end.
std::vector<Tile> clip_tiles(const Asset& asset, const Clip& clip, std::size_t count);

/// One weight for each shape: those of the finding's pose, or else 1 for its shape.
std::vector<float> weights_showing(const Asset& asset, const FlatRig& rig, const Finding& finding,
                                   const Aliases& aliases = {});

/// Where to look for a finding: its place, or else where its shape should act. Absent if it has neither.
std::optional<Framing> close_up_of(const Portrait& portrait, const Finding& finding);

/// Gives each tile the first error or warning about its shapes.
void mark_tiles(const Asset& asset, const FlatRig& rig, std::span<const Finding> findings,
                std::span<Tile> tiles, const Aliases& aliases = {});

} // namespace morphkit
