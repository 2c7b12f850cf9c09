#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/geometry/bounds.hpp"

namespace morphkit {

/// A linear map, as the images of the three axes.
struct Linear {
    std::array<Vec3, 3> columns{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

    Vec3 operator()(Vec3 v) const { return columns[0] * v.x + columns[1] * v.y + columns[2] * v.z; }
};

/// How one shape is stretched and turned into another around each place: a smooth deformation gradient,
/// by moving least squares on a coarse grid. It needs no triangles, and takes time linear in the points.
class GradientField {
public:
    /// `from[i]` corresponds to `to[i]`. Empty `weights` count all alike. The grid spans the points that
    /// count.
    GradientField(std::span<const Vec3> from, std::span<const Vec3> to, std::span<const float> weights = {});

    /// At a place near `from`.
    Linear at(Vec3 place) const;

private:
    static constexpr int side = 12;

    static std::size_t index_of(std::array<int, 3> node) {
        return (node[2] * side + node[1]) * side + node[0];
    }
    Vec3 in_cells(Vec3 place) const;

    Vec3 corner_;
    float cell_ = 1;
    std::vector<Linear> nodes_;
};

} // namespace morphkit
