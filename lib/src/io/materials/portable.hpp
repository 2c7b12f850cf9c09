#pragma once

#include "base/core/json.hpp"
#include "morphkit/asset.hpp"

// For the writers of formats that have materials of their own.
namespace morphkit {

/// As PNG or JPEG. Empty for an image that cannot be decoded.
Bytes portable_image(const Image& image);

/// The number at a JSON pointer into a material, or `fallback`.
double number_at(const Json& json, const char* pointer, double fallback);
Vec3d colour_at(const Json& json, const std::string& pointer, double fallback);

} // namespace morphkit
