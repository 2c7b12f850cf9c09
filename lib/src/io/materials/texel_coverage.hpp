#pragma once

#include <functional>

#include "io/materials/texture_uses.hpp"

namespace morphkit {

/// A triangle's corners in texels, before wrapping.
using TexelTriangle = std::array<std::array<double, 2>, 3>;

/// Calls `visit` for each triangle that `use` draws with, and the vertex set and corners that it has. False
/// if any texel may be read: by lines, by a mesh without UVs, or by UVs that a shape moves.
bool for_each_textured_triangle(
    const Asset& asset, const TextureUse& use, std::uint32_t width, std::uint32_t height,
    const std::function<void(const TexelTriangle&, const VertexSet&, const std::uint32_t* corners)>& visit);

/// Where a texel's coordinate ends up in an image of that size.
std::uint32_t wrapped_texel(double coordinate, std::uint32_t size, Wrap wrap);

/// Sets to 1 each entry of `mask`, an image of `width` texels a row, whose centre lies within `reach` texels
/// of a triangle of `use`, and those under the triangles' centres. Bilinear filtering has a reach of 1.
void mark_used_texels(const Asset& asset, const TextureUse& use, std::uint32_t width, double reach,
                      Bytes& mask);

} // namespace morphkit
