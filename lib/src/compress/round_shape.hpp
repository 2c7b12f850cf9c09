#pragma once

#include "compress/coincident_vertices.hpp"
#include "formats/gltf/plan.hpp"

namespace morphkit {

/// How hard rounding looks for values that the codec likes. With no passes it takes the plain ones.
struct RoundingSearch {
    int passes = 0;
    std::size_t beam_width = 1;
};

/// What the deltas of a vertex set are added to, as a loader will see it.
struct StoredBase {
    const VertexSet& source;
    const Grid& grid;
    const SnappedSet& snapped;
    std::vector<Vec3> normals;
};

/// A shape whose position and normal deltas are whole numbers of a unit.
struct RoundedShape {
    Shape shape;
    double normal_unit = 0; ///< 1/127 or a power of two. Zero if the normal deltas are exact floats.
};

inline constexpr double byte_unit = 1.0 / 127;

RoundedShape round_shape(const StoredBase& base, std::size_t target, RoundingSearch search);

} // namespace morphkit
