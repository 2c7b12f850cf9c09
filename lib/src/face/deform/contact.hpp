#pragma once

#include "face/trace/skin.hpp"

// Corrections to a pose: one place in face space for each vertex of the face. A `strength` below 1
// makes that share of the correction, so that it can set in gradually over the frames of a cache.
namespace morphkit {

/// Brings the upper lid down onto the lower, all along it.
void close_lids(const Anatomy& face, const Outline& lids, float strength, std::vector<Vec3>& posed);

/// A lid's crease travels down with it, where a real one is drawn smooth. This fills it in.
void unfold_shut_lid(const Anatomy& face, const Outline& lids, std::vector<Vec3>& posed);

/// Brings the lips together.
void close_lips(const Anatomy& face, float strength, std::vector<Vec3>& posed);

/// Where the donor's lips do not part in the pose `on_donor`, brings the face's no further apart than they
/// rest.
void keep_lips_shut(const Anatomy& face, const Anatomy& donor, std::span<const Vec3> on_donor,
                    std::vector<Vec3>& posed);

/// Takes the lining of the mouth back in wherever it would come through a cheek or the chin.
void keep_lining_inside(const Anatomy& face, std::vector<Vec3>& posed);

/// The mean height of the upper edge over the lower, away from the corners. Negative if they overlap.
float gap_of(const Outline& outline, std::span<const Vec3> posed);

/// Keeps the skin around an opening in front of what lies behind it, an eyeball or the teeth.
class Clearance {
public:
    /// For the lids of one eye, over its ball.
    Clearance(const Anatomy& face, std::size_t side);
    /// `reach` is half the width and height of the region around the middle of the outline.
    Clearance(const Anatomy& face, const Outline& outline, Vec3 reach, std::vector<std::uint32_t> obstacle);

    void apply(std::vector<Vec3>& posed) const;

    /// A shape moves in a straight line, so a lid that clears the eyeball at both ends can still cut through
    /// it.
    void apply_halfway(std::vector<Vec3>& posed) const;

private:
    /// How far each vertex must come forward. Empty if none need.
    std::vector<float> pushes(std::span<const Vec3> posed) const;

    const Anatomy* face_;
    Vec3 centre_, reach_;
    float clearance_;
    std::vector<std::uint32_t> cover_, patch_, obstacle_;
    FrontView obstacle_at_rest_;
};

} // namespace morphkit
