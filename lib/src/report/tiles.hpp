#pragma once

#include <span>
#include <string>
#include <vector>

#include "rig/flat_rig.hpp"

// The poses that a sheet shows. A shape answers to its own name and to the standard name that it means.
namespace morphkit {

struct Tile {
    std::string label;
    std::vector<float> weights; ///< One for each shape of the rig.
};

struct Slider {
    std::string name;
    float weight = 1;
};

/// One pose, passing through in-betweens. Throws `Error` for a name that no shape answers to.
Tile tile_of(const Asset& asset, const FlatRig& rig, std::span<const Slider> sliders);

/// The neutral, then each shape that matches a glob. With no globs: every shape, and those combinations
/// that show what the shapes alone cannot. Throws `Error` for a glob that matches nothing.
std::vector<Tile> shape_tiles(const Asset& asset, const FlatRig& rig, std::span<const std::string> globs);

} // namespace morphkit
