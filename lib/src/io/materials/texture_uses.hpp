#pragma once

#include <array>
#include <cmath>
#include <string>

#include "morphkit/asset.hpp"

namespace morphkit {

enum class Wrap { repeat = 10497, clamp = 33071, mirror = 33648 };

/// One slot of one material that reads an image.
struct TextureUse {
    int material = none;
    std::string slot; ///< A JSON pointer into the material, such as "/normalTexture".
    int texture = none;
    int image = none;
    ImageRole role = ImageRole::other_data;
    int uv_set = 0;
    std::array<Wrap, 2> wrap{Wrap::repeat, Wrap::repeat};
    /// As in KHR_texture_transform.
    std::array<double, 2> offset{}, scale{1, 1};
    double rotation = 0;

    std::array<double, 2> transformed(double u, double v) const {
        const double cosine = rotation == 0 ? 1 : std::cos(rotation),
                     sine = rotation == 0 ? 0 : std::sin(rotation);
        return {cosine * u * scale[0] + sine * v * scale[1] + offset[0],
                cosine * v * scale[1] - sine * u * scale[0] + offset[1]};
    }
};

/// In core glTF and in every material extension. A texture with a fallback image gives a use for each image.
std::vector<TextureUse> texture_uses(const Asset& asset);

/// Sets `Image::roles`.
void assign_image_roles(Asset& asset);

} // namespace morphkit
