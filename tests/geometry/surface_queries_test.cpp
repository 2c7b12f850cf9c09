#include <doctest/doctest.h>

#include "base/geometry/fits.hpp"
#include "base/geometry/islands.hpp"
#include "base/geometry/transform.hpp"
#include "base/geometry/triangle_tree.hpp"

using namespace morphkit;

namespace {

// A unit square cut along its diagonal, and a card that stands on one of its corners.
const std::vector<Vec3> positions{{0, 0, 0}, {1, 0, 0}, {1, 1, 0},  {0, 0, 0}, {1, 1, 0},
                                  {0, 1, 0}, {0, 0, 0}, {-1, 0, 1}, {-1, 1, 1}};
const std::vector<std::uint32_t> triangles{0, 1, 2, 3, 4, 5, 6, 7, 8};

} // namespace

TEST_CASE("rays and closest points say where, how far and from which side") {
    const TriangleTree tree(positions, triangles);
    const SurfaceHit hit = tree.cast({0.75F, 0.25F, 2}, {0, 0, -1}).value();
    CHECK(hit.distance == doctest::Approx(2));
    CHECK(hit.is_front);
    CHECK(length(hit.point.in(positions)-Vec3{0.75F, 0.25F, 0}) < 1e-6F);
    CHECK(!tree.cast({0.75F, 0.25F, -2}, {0, 0, 1}).value().is_front);
    CHECK(!tree.cast({0.75F, 0.25F, 2}, {0, 0, -1}, 1));
    CHECK(tree.closest({4, 0.5F, 4}).value().distance == doctest::Approx(5));
    CHECK(tree.closest({2, -1, 0}).value().point.nearest_vertex() == 1);
    CHECK(!tree.closest({4, 0.5F, 4}, 4));
    CHECK(!TriangleTree(positions, {}).closest({}));
}

TEST_CASE("a seam joins two islands, and a shared corner does not") {
    const std::vector<Seam> seams = find_seams(positions, triangles);
    REQUIRE(seams.size() == 1);
    const Welding welding = weld_seams(seams, positions.size());
    CHECK(find_islands(triangles, welding).point_of == std::vector<std::uint32_t>{0, 0, 0, 0, 0, 0, 1, 1, 1});
    const std::vector<PathEnd> paths =
        shortest_paths(positions, welding, Neighbours(triangles, welding), std::vector{1U});
    CHECK(paths[welding.point_of[5]].distance == 2);
    CHECK(std::isinf(paths[welding.point_of[7]].distance));
}

TEST_CASE("fits recover a rigid motion and a sphere") {
    const Mat4 motion = to_matrix({{1, 2, 3}, axis_angle(normalized(Vec3d{1, 1, 0}), 2.5)});
    std::vector<Vec3> moved, cap;
    for (const Vec3 position : positions) {
        moved.push_back(transform_point(motion, position));
        cap.push_back(Vec3{5, 0, 0} + normalized(position + Vec3{0, 0, 1}) * 2);
    }
    const Mat4 fit = fit_rigid(positions, moved, std::vector<float>(positions.size(), 1));
    CHECK(length(transform_point(fit, Vec3{3, 1, 2}) - transform_point(motion, Vec3{3, 1, 2})) < 1e-5F);
    CHECK(fit_sphere(cap).value().radius == doctest::Approx(2));
    CHECK(!fit_sphere(std::span(positions).first(6)));
}
