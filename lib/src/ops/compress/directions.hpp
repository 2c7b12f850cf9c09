#pragma once

#include "io/gltf/stream.hpp"

namespace morphkit {

/// Normals (`width` 3) or tangents (4) in the fewest bits that keep each within `cone_deg`.
/// Absent if only floats do.
std::optional<gltf::Stream> direction_stream(std::span<const float> values, std::uint32_t width,
                                             double cone_deg, bool may_filter);

} // namespace morphkit
