#pragma once

#include <optional>

#include "draw/texture.hpp"
#include "model/rig/flat_rig.hpp"
#include "morphkit/convert.hpp"

namespace morphkit {

/// What a material does to the base colour.
struct SurfaceLook {
    Colour factor;
    int image = none;
    std::array<Wrap, 2> wrap{Wrap::repeat, Wrap::repeat};
    AlphaMode mode = AlphaMode::opaque;
    float cutoff = 0.5F;
    bool is_double_sided = false;
    bool is_unlit = false;
};

/// A rig as an engine would colour it.
struct Surfaces {
    /// For each material. Absent where it has no texture that can be read and no vertex colours.
    std::vector<std::optional<SurfaceLook>> of_material;
    std::vector<std::optional<Texture>> textures; ///< For each image, if it is a base colour.
    std::vector<Uv> uvs;                          ///< For each vertex, after the texture's transform.
    std::vector<Colour> tints;                    ///< For each vertex, its own colour, or white.

    const SurfaceLook* at(const FlatRig& rig, std::size_t triangle) const {
        const int material = rig.triangle_materials[triangle];
        return material != none && of_material[material] ? &*of_material[material] : nullptr;
    }
};

Surfaces surfaces_of(const Asset& asset, const FlatRig& rig);

/// `baseColorFactor`, or white.
Colour base_colour_factor(const Material& material);

} // namespace morphkit
