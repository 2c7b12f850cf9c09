#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "morphkit/math.hpp"

namespace morphkit {

/// Appends the n - 2 triangles of a polygon with n corners, as indices into `outline`, in its winding.
/// The polygon may be concave and need not be flat.
void triangulate(std::span<const Vec3> outline, std::vector<std::uint32_t>& triangles);

} // namespace morphkit
