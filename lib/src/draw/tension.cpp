#include "draw/tension.hpp"

#include <algorithm>
#include <array>

#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

/// Area-weighted sums over the triangles at a point: their normal, and their Green strain in rest space.
struct Strain {
    Vec3d normal;
    std::array<Vec3d, 3> rows;
    double area = 0;

    double between(Vec3d a, Vec3d b) const {
        return dot(a, Vec3d{dot(rows[0], b), dot(rows[1], b), dot(rows[2], b)}) / area;
    }
};

Tension principal(const Strain& strain) {
    if (strain.area == 0) return {};
    const Vec3d normal = normalized(strain.normal);
    const Vec3d u = normalized(cross(normal, std::abs(normal.x) < 0.7 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0})),
                v = cross(normal, u);
    const double uu = strain.between(u, u), vv = strain.between(v, v), uv = strain.between(u, v);
    const double mean = (uu + vv) / 2, spread = std::hypot((uu - vv) / 2, uv),
                 angle = std::atan2(2 * uv, uu - vv) / 2;
    const auto change = [](double green) {
        return static_cast<float>(std::sqrt(std::max(0.0, 1 + green)) - 1);
    };
    return {std::max(0.0F, change(mean + spread)), std::max(0.0F, -change(mean - spread)),
            to_float(u * std::cos(angle) + v * std::sin(angle))};
}

} // namespace

std::vector<Tension> tension_of(std::span<const Vec3> rest, std::span<const Vec3> posed,
                                std::span<const std::uint32_t> triangles, const Welding& welding) {
    std::vector<Strain> strains(welding.point_count);
    for (std::size_t t = 0; t < triangles.size(); t += 3) {
        const std::span corners = triangles.subspan(t, 3);
        const auto edge = [&](std::span<const Vec3> positions, int k) {
            return to_double(positions[corners[k]]) - to_double(positions[corners[0]]);
        };
        const Vec3d a = edge(rest, 1), b = edge(rest, 2), p = edge(posed, 1), q = edge(posed, 2),
                    normal = cross(a, b);
        const double area = length(normal);
        if (area == 0) continue;
        // The dual basis of the edges carries the change in their lengths and angle into rest space.
        const Vec3d along_a = cross(b, normal) / (area * area), along_b = cross(normal, a) / (area * area);
        const double aa = dot(p, p) - dot(a, a), ab = dot(p, q) - dot(a, b), bb = dot(q, q) - dot(b, b);
        for (const std::uint32_t corner : corners) {
            Strain& sum = strains[welding.point_of[corner]];
            sum.normal += normal;
            sum.area += area;
            for (std::size_t k = 0; k < 3; ++k)
                sum.rows[k] += (along_a * (aa * along_a[k] + ab * along_b[k]) +
                                along_b * (ab * along_a[k] + bb * along_b[k])) *
                               area;
        }
    }
    std::vector<Tension> tensions;
    tensions.reserve(rest.size());
    for (const std::uint32_t point : welding.point_of) tensions.push_back(principal(strains[point]));
    return tensions;
}

} // namespace morphkit
