#pragma once

#include <vector>

#include "draw/raster.hpp"

namespace morphkit {

/// For each pixel of `step` by `step` samples, the share of light that reaches it: less where it lies
/// behind its surroundings, as inside a mouth. Depths are in samples.
std::vector<float> ambient_occlusion(const Coverage& coverage, std::uint32_t step);

} // namespace morphkit
