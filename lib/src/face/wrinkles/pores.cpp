#include "face/wrinkles/pores.hpp"

#include "base/geometry/ramp.hpp"
#include "face/wrinkles/noise.hpp"

namespace morphkit {

Vec3 pore_slope(Vec3 point, const Tensor& compression, const Tensor& stretch, float blur,
                std::uint32_t seed) {
    // One pore lies anywhere in each cell of a grid in space, and the skin cuts through those that it meets.
    constexpr float pitch_mm = 1.1F, steepness = 0.4F;
    // A pore is softer than the skin around it, so it takes several times the strain.
    constexpr float narrowing = 4, widening = 1.6F, flattening = 12;
    const float amount = ramp(compression.trace() + stretch.trace(), 0.005F, 0.12F) *
                         ramp(blur, 0.6F * pitch_mm, 0.3F * pitch_mm) / (1 + flattening * stretch.trace());
    if (amount == 0) return {};
    const auto warped = [&](Vec3 v) {
        return v * 1.5F + compression * v * narrowing - stretch * v * widening;
    };
    const Vec3 in_cells = point / pitch_mm, first = floored(in_cells - Vec3{0.5F, 0.5F, 0.5F});
    Vec3 slope;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 cell = first + Vec3{float(corner & 1), float(corner >> 1 & 1), float(corner >> 2)},
                   arm = warped(in_cells - cell - random_triple(cell_key(cell) ^ scrambled(seed))) * 2.0F;
        if (const float inside = 1 - dot(arm, arm); inside > 0) slope += warped(arm) * inside;
    }
    return slope * (steepness * amount);
}

} // namespace morphkit
