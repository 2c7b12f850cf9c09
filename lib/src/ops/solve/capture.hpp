#pragma once

#include "face/anatomy.hpp"
#include "morphkit/point_cache.hpp"
#include "ops/solve/solve.hpp"

namespace morphkit {

/// Pairs a cache with the rig that it was made from: all of its points or vertices, or one mesh's.
/// Without `metres_per_unit` the unit is the usual one that makes their sizes agree. The capture refers to
/// `cache`. Throws `Error` if no count fits.
Capture capture_of(const Asset& asset, const FlatRig& rig, const PointCache& cache, std::optional<double> fps,
                   std::optional<double> metres_per_unit, std::vector<Note>& notes);

/// Whether `capture_of` would find a count that fits.
bool fits_rig(const Asset& asset, const FlatRig& rig, const PointCache& cache);

/// The lower teeth, or if the capture lacks them the skin of the chin.
std::vector<std::uint32_t> jaw_vertices(const FlatRig& rig, const Anatomy& anatomy, const Capture& capture);

} // namespace morphkit
