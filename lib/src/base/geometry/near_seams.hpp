#pragma once

#include "base/geometry/islands.hpp"

namespace morphkit {

/// `find_seams`, and also those between two pieces whose edges miss by a rounding error, as the edges of
/// separate meshes or mirrored halves do.
std::vector<Seam> find_near_seams(std::span<const Vec3> rest, std::span<const std::uint32_t> triangles);

} // namespace morphkit
