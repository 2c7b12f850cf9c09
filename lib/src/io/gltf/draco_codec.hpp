#pragma once

#include <map>

#include "io/gltf/stream.hpp"
#include "model/rig/extensions.hpp"

namespace morphkit::gltf {

struct DracoMesh {
    struct Values {
        std::uint32_t width = 0;
        std::vector<float> numbers; ///< Integers are not normalized.
    };
    std::size_t vertex_count = 0;
    std::vector<std::uint32_t> triangles;
    std::map<std::int64_t, Values> attributes; ///< By the id that glTF refers to.
};

DracoMesh draco_decode(ByteView encoded);

struct DracoAttribute {
    enum class Kind { position, normal, uv, other };
    Kind kind = Kind::other;
    const Stream* stream = nullptr; ///< Dense. Integers are stored exactly.
    double step = 0;                ///< For floats: rounds them to its multiples. Zero stores them exactly.
    int normal_bits = 0;            ///< For float normals: of each octahedral coordinate.
};

/// Attribute i gets the id i. Unless `keep_order`, vertices and triangles come out in another order.
/// Vertices are never merged.
Bytes draco_encode(std::span<const DracoAttribute> attributes, std::span<const std::uint32_t> triangles,
                   bool keep_order);

} // namespace morphkit::gltf
