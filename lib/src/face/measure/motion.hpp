#pragma once

#include <set>

#include "face/deform/surface_binding.hpp"
#include "face/face.hpp"
#include "face/measure/exposure.hpp"

// How a face's parts move under its shapes. The rules of `validate` and the repairs of `fix` share these.
namespace morphkit {

/// The greatest of some measure, and where.
struct Peak {
    float size = 0;
    std::uint32_t vertex = 0;
};

/// In eye distances. A chin, or the skin under an attachment, that moves less gives no measure.
inline constexpr double least_travel = 0.05;

/// mouthClose moves the jaw's skin a little. More than this share of jawOpen's travel is the jaw itself.
inline constexpr double most_jaw_in_mouth_close = 0.4;

/// The share of jawOpen that mouthClose contains, judged along the jaw line, which lips do not drag.
double jaw_in_mouth_close(const Face& face);

/// Whether a pose shows clearly more than the neutral.
inline bool shows_more(const Exposure& posed, const Exposure& at_rest) {
    return posed.width > 1.5F * at_rest.width;
}

/// How an attachment's roots move against the skin under them.
struct Following {
    double share = 1;
    double skin_mm = 0;       ///< How far the skin moves, where it moves most.
    std::uint32_t vertex = 0; ///< The root on the skin that moves furthest.
};

Following measure_following(std::span<const BoundVertex> bindings, const Shape& shape);

/// Whether the attachment need not follow the shape: brows and loose cards under a lid that slides behind
/// them.
bool may_stay(const Face& face, const Attachment& attachment, const FaceShape& shape);

/// The targets of drawn meshes that are not zero at rest, and should be, as pairs of mesh and target.
/// A body or identity shape may be set on purpose, unless all of a mesh's targets are set alike.
std::set<std::pair<int, int>> raised_targets(const Face& face);

/// How far the jaw's front moves under a shape, in metres. An anime face drops its lower lip far more than
/// its chin, and the teeth go with either.
struct JawTravel {
    Vec3 chin, lower_lip;

    Vec3 mean() const { return (chin + lower_lip) / 2; }
    float most() const { return std::max(length(chin), length(lower_lip)); }
};

JawTravel jaw_travel(const Anatomy& anatomy, const Shape& shape);

/// How far `points` move along the jaw's way, against its mean travel. The jaw must move.
double share_of_jaw_travel(const Anatomy& anatomy, const Shape& shape, std::span<const SurfacePoint> points);

/// The front half of the tongue, which is what the jaw carries.
std::vector<SurfacePoint> front_of_tongue(const Face& face);

} // namespace morphkit
