#pragma once

#include <cstdint>
#include <optional>

namespace morphkit {

struct WrinkleOptions {
    /// Of the deepest forehead line: 0.4 is young and 2 old. The default is 1 at life size, and scales
    /// with the face.
    std::optional<double> depth_mm;
    std::uint32_t seed = 0; ///< Chooses where lines and pores lie.
    /// Across a normal map. The default is 2048, or the width of the material's own map if that is more.
    std::optional<std::uint32_t> map_px;
};

} // namespace morphkit
