#pragma once

#include <unordered_map>

#include "face/wrinkles/soft_skin.hpp"

// Skin folds along the same lines every time, so they are traced once, and a pose says only how deep each
// is. They are evenly spaced streamlines (Jobard and Lefer 1997, "Creating evenly-spaced streamlines of
// arbitrary density") that run across the compression.
namespace morphkit {

/// One step of a line.
struct CreasePoint {
    SurfacePoint place;
    Vec3 at, along, across;
    float half_width = 0;
    float prominence = 1; ///< Its greatest depth, as a share of that of the deepest line.
    std::uint32_t family = 0;

    /// How much of this step a place has, from 0 to 1. The steps of a line sum to 1 along its middle.
    float share_at(Vec3 point) const;
    /// The gradient of its furrow at a depth of 1. Its floor is rounded over `blur`.
    Vec3 slope_at(Vec3 point, float blur) const;
    /// As a share of the depth of the deepest line.
    float depth_under(const SkinStrain& strain) const;
};

class Creases {
public:
    /// The skin must outlive it.
    Creases(const SoftSkin& skin, std::uint32_t seed);

    /// Adds lines wherever this strain folds skin that has none in about that direction.
    void trace(const SkinStrain& strain, std::uint32_t family);

    const std::vector<CreasePoint>& points() const { return points_; }

    /// The indices of the points that may reach a place.
    std::span<const std::uint32_t> near(Vec3 point) const;

private:
    std::optional<CreasePoint> point_at(const SurfacePoint& place, const SkinStrain& strain,
                                        float least_compression) const;
    bool is_taken(Vec3 at, Vec3 along) const;
    std::vector<CreasePoint> follow(CreasePoint from, const SkinStrain& strain, std::uint64_t key) const;
    void add(std::vector<CreasePoint> line, std::uint64_t key);

    const SoftSkin* skin_;
    TriangleTree surface_;
    std::vector<std::pair<SurfacePoint, std::uint64_t>> starts_; ///< Each with its random key.
    std::vector<CreasePoint> points_;
    std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> cells_;
};

} // namespace morphkit
