#pragma once

#include <array>
#include <functional>
#include <optional>

#include "io/images/png.hpp"
#include "model/rig/flat_rig.hpp"

// Bakes what is known on a surface into a texture.
namespace morphkit {

/// For each vertex its U and V, or zero if it has none in that set.
std::vector<Vec3> flat_uvs(const Asset& asset, const FlatRig& rig, int uv_set);

/// The triangles that one image is drawn on: those of one material, in one unit square of UV space.
struct UvChart {
    int material = none;
    std::array<int, 2> tile{}; ///< The least U and V of the square.
    std::vector<std::uint32_t> triangles;
    double share = 0; ///< Of the importance of the whole rig.
};

/// The chart whose area times `importance`, which each vertex has, is greatest. Absent without UVs.
std::optional<UvChart> busiest_chart(const FlatRig& rig, std::span<const Vec3> uvs,
                                     std::span<const float> importance);

/// A place on one of the rig's triangles.
struct TrianglePoint {
    std::uint32_t triangle;
    Vec3 shares; ///< Barycentric.
};

/// Which place on the surface each texel of a square map shows. Threads may share one.
class UvLayout {
public:
    /// Where triangles overlap, the first of the chart's wins. The rig must outlive it.
    UvLayout(const FlatRig& rig, std::span<const Vec3> uvs, const UvChart& chart, std::uint32_t side_px);

    std::uint32_t side() const { return side_; }

    /// A texel just outside an island shows the island's edge, since filtering reads there.
    std::optional<TrianglePoint> at(std::uint32_t column, std::uint32_t row) const;

    /// Each vertex's column and row.
    std::span<const Vec3> points() const { return points_; }

private:
    const FlatRig* rig_;
    std::uint32_t side_;
    std::vector<Vec3> points_;
    std::vector<std::uint32_t> triangles_;
};

/// An opaque square image of linear values from 0 to 1. Calls `colour_at` from several threads.
Bitmap baked_image(std::uint32_t side_px,
                   const std::function<Vec3(std::uint32_t column, std::uint32_t row)>& colour_at);

} // namespace morphkit
