#pragma once

#include "io/gltf/plan.hpp"
#include "ops/compress/coincident_vertices.hpp"
#include "ops/compress/trellis.hpp"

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

/// For each of the shape's vertices, in steps of the grid.
std::vector<Allowance> position_allowances(const StoredBase& base, std::size_t target);

/// The radius of the widest stretched ball that fits in the cone about a unit normal.
double normal_tolerance(const Grid& grid);

/// Empty if the unit is too coarse for some vertex, or some delta is longer than `most_units`.
std::vector<Allowance> normal_allowances(const StoredBase& base, const Shape& shape, double unit,
                                         double most_units);

RoundedShape round_shape(const StoredBase& base, std::size_t target, RoundingSearch search);

} // namespace morphkit
