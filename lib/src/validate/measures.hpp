#pragma once

#include "deform/surface_binding.hpp"
#include "validate/rule.hpp"

// Measurements that the rules share with the repairs.
namespace morphkit {

/// In eye distances. A chin, or the skin under an attachment, that moves less gives no measure.
inline constexpr double least_travel = 0.05;

/// mouthClose moves the jaw's skin a little. More than this share of jawOpen's travel is the jaw itself.
inline constexpr double most_jaw_in_mouth_close = 0.4;

/// The share of jawOpen that mouthClose contains, judged along the jaw line, which lips do not drag.
double jaw_in_mouth_close(const Inspection& face);

/// How an attachment's roots move against the skin under them.
struct Following {
    double share = 1;
    double skin_mm = 0;       ///< How far the skin moves, where it moves most.
    std::uint32_t vertex = 0; ///< The root on the skin that moves furthest.
};

Following measure_following(std::span<const BoundVertex> bindings, const Shape& shape);

/// The targets of drawn meshes that are not zero at rest, and should be, as pairs of mesh and target.
/// A body or identity shape may be set on purpose, unless all of a mesh's targets are set alike.
std::set<std::pair<int, int>> raised_targets(const Inspection& face);

/// For each standard shape, how far its normal deltas miss the turn of its surface: 0 if they match it,
/// and 1 if they are no better than none. Absent where the surface hardly turns or has no normals.
std::vector<std::optional<double>> normal_misses(const Inspection& face);

/// Whether any standard shape has normal deltas.
bool has_normal_deltas(const Inspection& face);

/// How far `points` move along the chin's way, against how far the chin does. The chin must move.
double share_of_chin_travel(const Anatomy& anatomy, const Shape& shape, std::span<const SurfacePoint> points);

/// The front half of the tongue, which is what the jaw carries.
std::vector<SurfacePoint> front_of_tongue(const Inspection& face);

} // namespace morphkit
