#pragma once

#include "model/rig/flat_rig.hpp"
#include "morphkit/point_cache.hpp"

namespace morphkit {

/// Where a capture saw some of a rig's vertices.
struct Capture {
    std::vector<std::uint32_t> vertices;
    std::vector<double> times;
    /// One position for each of `vertices`, in metres, in any frame of reference. Threads call it at once.
    std::function<std::vector<Vec3>(std::size_t frame)> frame;
};

/// Pairs a cache with the rig that it was made from: all of its points or vertices, or one mesh's.
/// Without `metres_per_unit` the unit is the usual one that makes their sizes agree. The capture refers to
/// `cache`. Throws `Error` if no count fits, or the points are in another order.
Capture capture_of(const Asset& asset, const FlatRig& rig, const PointCache& cache, std::optional<double> fps,
                   std::optional<double> metres_per_unit, std::vector<Note>& notes);

/// Whether `capture_of` would find a count that fits.
bool fits_rig(const Asset& asset, const FlatRig& rig, const PointCache& cache);

} // namespace morphkit
