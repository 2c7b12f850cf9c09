#pragma once

#include "face/wrinkles/soft_skin.hpp"

namespace morphkit {

/// The gradient that strain adds to the skin's pores. Compression pinches them to slits, and stretch draws
/// them out and flattens them. It is zero at rest, and where `blur` is too wide to show a pore.
Vec3 pore_slope(Vec3 point, const Tensor& compression, const Tensor& stretch, float blur, std::uint32_t seed);

} // namespace morphkit
