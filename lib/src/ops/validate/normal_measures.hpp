#pragma once

#include "face/face.hpp"

// How stored normals compare with the surface.
namespace morphkit {

/// For one shape, where it turns the skin. A miss is 0 for a match, and 1 for no better than nothing.
struct NormalMisses {
    std::optional<double> of_deltas; ///< Absent where the surface hardly turns or has no normals.
    std::optional<double> of_rest;   ///< Of the rest normals, if they were taken with this shape raised.
};

/// For each standard shape.
std::vector<NormalMisses> normal_misses(const Face& face);

/// Whether any standard shape has normal deltas.
bool has_normal_deltas(const Face& face);

/// Whether the shape's normal deltas are whole normals.
bool has_whole_normals(const Face& face, const Shape& shape);

} // namespace morphkit
