// Octahedral coding as in Cigolle and others 2014, trying the four codes around each direction.
#include "ops/compress/directions.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "io/gltf/meshopt_codec.hpp"

namespace morphkit {
namespace {

using namespace gltf;

/// What a decoder makes of a code. Zero if a number falls so near a tie that decoders may differ.
Vec3d decoded(double u, double v, double one, double unit) {
    Vec3d direction = octahedral_direction(u, v, one) * unit;
    for (std::size_t k = 0; k < 3; ++k) {
        const double whole = std::floor(direction[k] + 0.5);
        if (unit < 128 && std::abs(direction[k] - whole) > 0.4999) return {};
        direction[k] = whole;
    }
    return direction;
}

Vec3d direction_at(std::span<const float> values, std::size_t at) {
    const Vec3d direction{values[at], values[at + 1], values[at + 2]};
    return direction == Vec3d{} ? Vec3d{0, 0, 1} : normalized(direction);
}

std::optional<Stream> octahedral(std::span<const float> values, std::uint32_t width, int bits,
                                 double least_cosine) {
    const ComponentType type = bits <= 8 ? ComponentType::int8 : ComponentType::int16;
    const double one = (1 << (bits - 1)) - 1, unit = unit_of(type);
    std::vector<float> codes;
    codes.reserve(values.size() / width * 4);
    for (std::size_t at = 0; at < values.size(); at += width) {
        const Vec3d n = direction_at(values, at),
                    p = n * (one / (std::abs(n.x) + std::abs(n.y) + std::abs(n.z)));
        const double u = p.z >= 0 ? p.x : std::copysign(one - std::abs(p.y), p.x),
                     v = p.z >= 0 ? p.y : std::copysign(one - std::abs(p.x), p.y);
        std::array<double, 3> best{-1};
        for (const double code_u : {std::floor(u), std::min(std::floor(u) + 1, one)})
            for (const double code_v : {std::floor(v), std::min(std::floor(v) + 1, one)})
                best =
                    std::max(best, {dot(n, normalized(decoded(code_u, code_v, one, unit))), code_u, code_v});
        if (best[0] < least_cosine) return std::nullopt;
        codes.insert(codes.end(), {float(best[1]), float(best[2]), float(one),
                                   width == 4 ? std::copysign(float(unit), values[at + 3]) : 0});
    }
    Stream stream = pack_vertices(codes, {type, false, 4});
    stream.format = {type, true, width};
    stream.filter = Filter::octahedral;
    return stream;
}

} // namespace

std::optional<Stream> direction_stream(std::span<const float> values, std::uint32_t width, double cone_deg,
                                       bool may_filter) {
    // Decoders of 16-bit codes may differ by one in the last place.
    constexpr double last_place_deg = 0.004;
    if (cone_deg <= 2 * last_place_deg) return std::nullopt;
    const double least_cosine = std::cos((cone_deg - last_place_deg) / degrees_per_radian);
    if (may_filter) {
        for (int bits = 4; bits <= 16; ++bits)
            if (std::optional<Stream> stream = octahedral(values, width, bits, least_cosine)) return stream;
        return std::nullopt;
    }
    std::vector<float> units(values.begin(), values.end());
    for (std::size_t at = 0; at < units.size(); at += width)
        for (std::size_t k = 0; k < 3; ++k) units[at + k] = static_cast<float>(direction_at(values, at)[k]);
    constexpr double byte_error_deg = 0.4;
    return pack_vertices(
        units, {cone_deg >= byte_error_deg ? ComponentType::int8 : ComponentType::int16, true, width});
}

} // namespace morphkit
