#pragma once

// Chooses, among the values that the budget allows, those that meshopt's vertex codec stores in the
// fewest bytes. The codec takes each byte's difference from the vertex before, and gives each run of 16
// differences 0, 2, 4 or 8 bits, with a whole extra byte for one that does not fit.
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "morphkit/math.hpp"

namespace morphkit {

using Steps = Vector3<std::int32_t>;

/// The values allowed for one vertex's delta: a ball, or for a normal a ball stretched along `axis`.
struct Allowance {
    enum class Kind : std::uint8_t { fixed, as_previous, region };
    std::uint32_t vertex = 0;
    Kind kind = Kind::region;
    bool allows_zero = false;
    Steps fallback; ///< An allowed value. The only one if `kind` is fixed.
    Vec3 centre;
    float radius = 0;
    Vec3 axis; ///< Unit length, or zero for a ball.
};

/// How much longer than wide a stretched ball is. Only a normal's direction matters at weight 1, but
/// its length tells when shapes are blended.
inline constexpr float axis_stretch = 2;

bool allows(const Allowance& allowance, Steps value);

/// One value for each allowance. Vertices ascend, and those not listed are zero.
std::vector<Steps> cheapest_values(std::span<const Allowance> allowances, int passes, std::size_t beam_width);

} // namespace morphkit
