#pragma once

#include "draw/tension.hpp"
#include "draw/uv_layout.hpp"

// Tension as colour: red is compression and green stretch, both 1 at a strain of `range`. Blue is the
// direction of stretch in UV space, from 0 along +U through 0.5 along +V to 1 along -U.
namespace morphkit {

/// Shuts seams, but not lips or lids that a shape parts.
Welding weld_by_motion(const FlatRig& rig);

class TensionPainter {
public:
    /// The rig must outlive it.
    TensionPainter(const Asset& asset, const FlatRig& rig, float range);

    std::vector<Vec3> vertex_colours(std::span<const Vec3> posed) const;

    /// The same in the UV space of the material that shapes move most. Throws `Error` if that has no UVs.
    Bitmap texture(std::span<const Vec3> posed, std::uint32_t side_px) const;

private:
    /// Compression and stretch, and twice the direction as a vector, which can be interpolated.
    std::vector<std::array<float, 4>> values(std::span<const Vec3> posed) const;

    const FlatRig* rig_;
    Welding welding_;
    float range_;
    std::vector<Vec3> uvs_;
    std::vector<std::pair<Vec3, Vec3>> uv_gradients_;
    std::optional<UvChart> chart_;
};

} // namespace morphkit
