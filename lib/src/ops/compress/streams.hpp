#pragma once

#include "ops/compress/round_shape.hpp"

namespace morphkit {

/// The base attributes of a set. `weight_type` is that of its skin weights.
gltf::Streams base_streams(const VertexSet& set, const Grid& grid, const SnappedSet& snapped,
                           ComponentType weight_type, const CompressOptions& options);

/// Each of the shape's streams in its smallest type, and empty, sparse or dense.
gltf::Streams target_streams(const RoundedShape& rounded, const VertexSet& set, const Grid& grid, Codec codec,
                             bool may_be_sparse);

/// three.js's WebGPURenderer tells meshes apart by the ids of their targets' attributes. Padded rows load as
/// interleaved attributes, which have none, so one mesh would be drawn with another's shapes. If every stream
/// that moves something is padded, this stores the lightest as floats.
void unpad_one_target(std::vector<gltf::Streams>& targets, Codec codec, bool may_be_sparse);

/// `values` rounded to multiples of 2^exponent, under meshopt's exponential filter.
/// There is one exponent for each column. Values too large for that are stored exactly.
gltf::Stream binary_stream(std::span<const float> values, std::uint32_t width,
                           std::span<const int> exponents);

/// The bytes that meshopt turns a dense stream into.
std::size_t encoded_size(const gltf::Stream& stream);

// Exponents of the grids for UVs, colours and tangents. Base and delta errors together stay inside
// the bounds that docs/compress.md states.
inline constexpr int uv_exponent = -12;
inline constexpr int atlas_uv_exponent = -15; ///< An atlas has several times as many texels across.
inline constexpr int uv_delta_exponent = -14;
inline constexpr int other_delta_exponent = -10;

} // namespace morphkit
