#pragma once

#include <optional>

#include "morphkit/asset.hpp"

namespace morphkit {

enum class View { front, side, three_quarter };

struct PictureOptions {
    View view = View::front;
    std::optional<std::uint32_t> tile_px; ///< Across each pose. The default is 256, or 768 for a single one.
    bool is_clay = false;                 ///< Leaves out textures and the stored normals.
};

struct Picture {
    Bytes png;
    std::uint32_t width = 0, height = 0;
};

} // namespace morphkit
