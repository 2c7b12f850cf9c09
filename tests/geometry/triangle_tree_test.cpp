#include <doctest/doctest.h>

#include <vector>

#include "base/geometry/triangle_tree.hpp"

using namespace morphkit;

TEST_CASE("no ray slips between the triangles of a grid, and the nearer of two sheets is hit") {
    constexpr std::uint32_t side = 40;
    std::vector<Vec3> points;
    std::vector<std::uint32_t> corners;
    for (const float height : {0.F, 1.F})
        for (std::uint32_t y = 0; y < side; ++y)
            for (std::uint32_t x = 0; x < side; ++x) {
                const auto v = static_cast<std::uint32_t>(points.size());
                points.push_back({0.1F * static_cast<float>(x), 0.1F * static_cast<float>(y), height});
                if (x + 1 < side && y + 1 < side)
                    corners.insert(corners.end(), {v, v + 1, v + side + 1, v, v + side + 1, v + side});
            }
    const TriangleTree sheets(points, corners);
    for (std::uint32_t v = side + 1; v < side * (side - 1); v += side + 1) {
        CAPTURE(v);
        const Vec3 slant = normalized(Vec3{0.01F, 0.02F, 1});
        CHECK(sheets.cast(points[v] + Vec3{0, 0, 3}, {0, 0, -1}).value().distance == doctest::Approx(2));
        CHECK(sheets.cast(points[v] - slant, slant).value().point.nearest_vertex() == v);
        CHECK(!sheets.cast(points[v] - slant, slant, 0.9F));
        CHECK(!sheets.cast(points[v] - slant, -slant));
        const SurfaceHit nearest = sheets.closest(points[v] + Vec3{0.02F, 0.01F, 0.7F}).value();
        CHECK(nearest.distance == doctest::Approx(0.3));
        CHECK(nearest.point.nearest_vertex() == v + side * side);
    }
    CHECK(!TriangleTree(points, {}).cast({}, {0, 0, 1}));
    CHECK(TriangleTree(points, std::span(corners).first(3)).closest({0, 0, 2}).value().distance == 2);
}
