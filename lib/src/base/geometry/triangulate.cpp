// Ear clipping: Meisters 1975, "Polygons have ears".
#include "base/geometry/triangulate.hpp"

#include <algorithm>
#include <numeric>

#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

/// Clipping is cubic at worst. What is left of a polygon after this many tests becomes a fan.
constexpr std::size_t most_tests_per_corner = 4000;

Vec3d area_vector(std::span<const Vec3> outline) {
    Vec3d sum;
    for (std::size_t i = 2; i < outline.size(); ++i)
        sum += cross(to_double(outline[i - 1] - outline[0]), to_double(outline[i] - outline[0]));
    return sum;
}

void split_quad(std::span<const Vec3> p, std::vector<std::uint32_t>& triangles) {
    const auto halves_agree = [&](std::size_t first) {
        const Vec3d diagonal = to_double(p[first + 2] - p[first]);
        return dot(cross(to_double(p[first + 1] - p[first]), diagonal),
                   cross(diagonal, to_double(p[(first + 3) % 4] - p[first]))) > 0;
    };
    if (!halves_agree(0) && halves_agree(1))
        triangles.insert(triangles.end(), {0, 1, 3, 1, 2, 3});
    else
        triangles.insert(triangles.end(), {0, 1, 2, 0, 2, 3});
}

} // namespace

void triangulate(std::span<const Vec3> outline, std::vector<std::uint32_t>& triangles) {
    if (outline.size() == 4) return split_quad(outline, triangles);
    if (outline.size() == 3) {
        triangles.insert(triangles.end(), {0, 1, 2});
        return;
    }
    const Vec3d up = area_vector(outline);
    const auto turn = [&](Vec3 a, Vec3 b, Vec3 c) {
        return dot(cross(to_double(b - a), to_double(c - a)), up);
    };
    std::vector<std::uint32_t> ring(outline.size());
    std::iota(ring.begin(), ring.end(), 0U);

    std::size_t at = 1, misses = 0;
    for (std::size_t tests = 0;
         ring.size() > 3 && misses < ring.size() && tests < most_tests_per_corner * outline.size();
         tests += ring.size()) {
        at %= ring.size();
        const std::uint32_t before = ring[(at + ring.size() - 1) % ring.size()];
        const std::uint32_t after = ring[(at + 1) % ring.size()];
        const Vec3 a = outline[before], b = outline[ring[at]], c = outline[after];
        const auto is_within = [&](std::uint32_t corner) {
            const Vec3 p = outline[corner];
            return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                   turn(c, a, p) >= 0;
        };
        if (turn(a, b, c) > 0 && std::ranges::none_of(ring, is_within)) {
            triangles.insert(triangles.end(), {before, ring[at], after});
            ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(at));
            misses = 0;
        } else {
            ++misses;
        }
        ++at;
    }
    for (std::size_t i = 2; i < ring.size(); ++i)
        triangles.insert(triangles.end(), {ring[0], ring[i - 1], ring[i]});
}

} // namespace morphkit
