#include <doctest/doctest.h>

#include "base/geometry/smooth_field.hpp"

using namespace morphkit;

TEST_CASE("a harmonic function is found within a few percent on a surface too large to factor") {
    constexpr std::uint32_t side = 300;
    std::vector<Vec3> places, wanted;
    std::vector<std::uint32_t> triangles;
    std::vector<float> pulls;
    const auto saddle = [](Vec3 at) { return at.x * at.x - at.y * at.y; };
    for (std::uint32_t v = 0; v < side * side; ++v) {
        const std::uint32_t row = v / side, column = v % side;
        const bool is_border = row % (side - 1) == 0 || column % (side - 1) == 0;
        places.push_back(Vec3{static_cast<float>(column), static_cast<float>(row), 0} / side);
        pulls.push_back(is_border ? SmoothField::fixed : 0);
        wanted.push_back({is_border ? saddle(places.back()) : 0, 0, 0});
        if (row + 1 < side && column + 1 < side)
            triangles.insert(triangles.end(), {v, v + 1, v + side, v + 1, v + side + 1, v + side});
    }
    const std::vector<Vec3> values = SmoothField(places, triangles, pulls).solve(wanted);
    float worst = 0;
    for (std::size_t v = 0; v < values.size(); ++v)
        worst = std::max(worst, std::abs(values[v].x - saddle(places[v])));
    CHECK(worst < 0.05F);
}
