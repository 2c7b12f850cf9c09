#pragma once

#include "ops/compress/streams.hpp"

namespace morphkit {

struct DracoBase {
    gltf::PrimitivePlan primitive;
    gltf::Streams streams;                ///< As decoded.
    std::vector<std::uint32_t> order;     ///< For each decoded vertex, the one that it came from.
    std::vector<std::uint32_t> triangles; ///< Over the decoded vertices.
    std::vector<Vec3> normals;            ///< As decoded, in the source's order.
};

/// Encodes the base streams of one primitive and learns in which order loaders will see its vertices.
/// `position_step` is the grid of the stored positions, or zero to keep them exact.
DracoBase draco_base(const gltf::Streams& base, std::span<const std::uint32_t> triangles,
                     double position_step, double normal_cone_deg, bool keep_order);

} // namespace morphkit
