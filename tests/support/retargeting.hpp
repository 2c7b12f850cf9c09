#pragma once

#include "model/generator/head.hpp"
#include "morphkit/retarget.hpp"

// Heads to retarget to, and ways to judge the result.
namespace morphkit::test {

/// Unlike the default head in every proportion.
sample::HeadParameters other_proportions(double resolution = 1);

/// Without its shapes and the names of its parts.
Asset bare(Asset asset);

Asset without_uvs(Asset asset);

/// With the vertices and triangles of each mesh in another order.
Asset shuffled(Asset asset);

/// One world-space delta a vertex. All zero if there is no such shape.
std::vector<Vec3> deltas_of(const Asset& asset, std::string_view shape);

/// How far a shape moves any vertex of the mesh at this index.
double travel_mm(const Asset& asset, std::string_view shape, int mesh);

/// The root mean square over every vertex and every shape of `truth`.
double shape_error_mm(const Asset& result, const Asset& truth);

/// The same for deltas copied from the donor's nearest vertex, once its eyes and mouth lie on the head's.
double nearest_vertex_error_mm(const Asset& donor, const Asset& truth);

} // namespace morphkit::test
