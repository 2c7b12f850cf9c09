#include <doctest/doctest.h>

#include "base/geometry/transform.hpp"
#include "base/geometry/triangle_tree.hpp"
#include "model/rig/flat_rig.hpp"
#include "ops/compress/simplify.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("a simplified head still validates, and is as far off as is reported" *
          doctest::skip(!can_simplify())) {
    const FlatRig before = flatten(head());
    Asset rig = head();
    const Simplification done = simplify(rig, 0.4, {});
    const FlatRig after = flatten(rig);
    CHECK(after.triangles.size() == 3 * done.triangles_after);
    CHECK(double(after.triangles.size()) / double(before.triangles.size()) ==
          doctest::Approx(0.4).epsilon(0.02));
    CHECK(faults_of(rig) == "");

    float worst = 0;
    for (std::size_t s = 0; s < before.shapes.size(); ++s) {
        std::vector<float> weights(before.shapes.size());
        weights[s] = 1;
        const TriangleTree surface(morphed_positions(after, weights), after.triangles);
        for (const Vec3 point : morphed_positions(before, weights))
            worst = std::max(worst, surface.closest(point).value().distance);
    }
    CHECK(done.max_distance_mm == doctest::Approx(mm_per_metre * worst).epsilon(0.05));
    CHECK(done.face_distance_mm < 1);
    CHECK(done.max_distance_mm < 7);
    CHECK(done.flipped_triangles == 0);
}

TEST_CASE("validate accepts a chain of levels of detail" * doctest::skip(!can_simplify())) {
    Asset chain = head();
    for (const double ratio : {0.5, 0.25}) {
        Asset level = head();
        simplify(level, ratio, {});
        chain = with_second_head(chain, level, 0, ratio == 0.5 ? "_LOD1" : "_LOD2");
    }
    const Validation verdict = validate(chain);
    CHECK_MESSAGE(!contains(faults_of(verdict), "lod/mismatch"), faults_of(verdict));
    CHECK_MESSAGE(verdict.is_accepted, faults_of(verdict));
}
