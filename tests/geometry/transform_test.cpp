#include <doctest/doctest.h>

#include "base/geometry/transform.hpp"

using namespace morphkit;

TEST_CASE("a transform survives the trip through its matrix, and its inverse undoes it") {
    for (const Vec3d axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}, Vec3d{1, -2, 3}}) {
        for (const double radians : {0.3, 3.1}) {
            const Mat4 matrix = to_matrix({{1, 2, 3}, axis_angle(axis, radians), {-2, 0.5, 3}});
            const Vec3d point{0.3, -0.7, 1.1}, moved = transform_point(matrix, point);
            CHECK(length(transform_point(to_matrix(decompose(matrix)), point) - moved) < 1e-12);
            CHECK(length(transform_point(inverse(matrix), moved) - point) < 1e-12);
        }
    }
}

TEST_CASE("stretches are found along any axes") {
    const Mat4 matrix = scale_matrix({0.5, 2, 3}) * rotation_matrix(axis_angle({1, 2, 3}, 1));
    CHECK(largest_stretch(matrix) == doctest::Approx(3));
    CHECK(smallest_stretch(matrix) == doctest::Approx(0.5));
}
