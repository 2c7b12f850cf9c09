#pragma once

#include <array>

#include "io/images/png.hpp"
#include "support/assets.hpp"

namespace morphkit::test {

using Texel = std::array<int, 4>;

Bitmap painted(std::uint32_t side, const std::function<Texel(int x, int y)>& colour_at);

/// Smooth colour with a little grain, as in a photograph.
Texel skin_tone(int x, int y);

/// A grid that draws with this material. Texture i shows image i.
Asset textured_grid(const std::string& material_json, const std::vector<Bitmap>& images);

inline constexpr const char* colour_material =
    R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})";

} // namespace morphkit::test
