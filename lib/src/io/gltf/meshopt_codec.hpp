#pragma once

#include <string_view>

#include "io/gltf/stream.hpp"
#include "model/rig/extensions.hpp"

namespace morphkit::gltf {

/// The vertex codec picks a bit width for each byte of the row in each run of this many rows.
inline constexpr std::size_t meshopt_group_rows = 16;

enum class MeshoptMode { attributes, triangles, indices };

std::string_view name_of(MeshoptMode mode);
std::string_view name_of(Filter filter);
MeshoptMode meshopt_mode(std::string_view name);

/// Whether this build's meshoptimizer has the bitstream that only KHR_meshopt_compression allows.
bool has_khr_meshopt();

Bytes meshopt_encode(ByteView rows, std::size_t stride, MeshoptMode mode, bool use_khr_bitstream);

/// Throws `Error` for a damaged stream, or a stride that the mode or the filter forbids.
Bytes meshopt_decode(ByteView encoded, std::size_t count, std::size_t stride, MeshoptMode mode,
                     std::string_view filter_name);

/// The unit vector of an octahedral code, in which `one` stands for 1.
Vec3d octahedral_direction(double u, double v, double one);

void apply_filter(Filter filter, Bytes& rows, std::size_t stride);

} // namespace morphkit::gltf
