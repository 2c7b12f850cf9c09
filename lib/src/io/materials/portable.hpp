#pragma once

#include "base/core/json.hpp"
#include "morphkit/asset.hpp"

// For the writers of formats that have materials of their own.
namespace morphkit {

/// As PNG or JPEG. Empty for an image that cannot be decoded.
Bytes portable_image(const Image& image);

/// The three numbers at a JSON pointer into a material, each `fallback` if it is absent.
Vec3d colour_at(const Json& json, const std::string& pointer, double fallback);

} // namespace morphkit
