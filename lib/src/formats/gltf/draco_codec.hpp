#pragma once

#include <map>

#include "formats/gltf/stream.hpp"
#include "rig/extensions.hpp"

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

} // namespace morphkit::gltf
