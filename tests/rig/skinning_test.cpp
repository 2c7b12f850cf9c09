#include <doctest/doctest.h>

#include "base/geometry/transform.hpp"
#include "io/points.hpp"
#include "model/rig/point_layout.hpp"
#include "model/rig/skinning.hpp"
#include "morphkit/io.hpp"
#include "ops/audit/volume.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"
#include "support/limbs.hpp"

using namespace morphkit;

TEST_CASE("a twisted tube loses volume under linear skinning and keeps it under dual quaternions") {
    const Asset tube = test::twisted_tube(120);
    const FlatRig rig = flatten(tube);
    const auto share_kept = [&](Skinning skinning) {
        return test::tube_volume(tube,
                                 posed_positions(tube, rig, pose_at(tube, tube.clips[0], 1), skinning)) /
               test::tube_volume(tube, rig.positions);
    };
    // A cross-section keeps 1 - 3w(1 - w) of its area, which is a half on average over half the tube.
    CHECK(share_kept(Skinning::linear) == doctest::Approx(0.75).epsilon(0.01));
    CHECK(share_kept(Skinning::dual_quaternion) == doctest::Approx(1).epsilon(0.01));

    const std::vector<VolumeLoss> losses = volume_losses(tube);
    REQUIRE(losses.size() == 1);
    CHECK(losses[0].joint == "Lower");
    CHECK(losses[0].degrees == doctest::Approx(120));
    CHECK(losses[0].worst_share == doctest::Approx(0.75));
    CHECK(losses[0].mean_share == doctest::Approx(0.5).epsilon(0.03));
    CHECK(losses[0].shortfall_mm == doctest::Approx(25).epsilon(0.01));
    CHECK(volume_losses(test::twisted_tube(5)).empty());
}

TEST_CASE("dual quaternions go the short way, and follow a parent that scales, mirrors and turns") {
    const Asset tube = test::twisted_tube(170);
    const Transform parent{{1, 2, 3}, axis_angle({0, 1, 0.1}, 2.5), {-0.5, 0.5, 0.5}};
    Asset placed = tube;
    test::place(placed, parent);
    const auto posed = [](const Asset& asset) {
        return posed_positions(asset, flatten(asset), pose_at(asset, asset.clips[0], 1),
                               Skinning::dual_quaternion);
    };
    const std::vector<Vec3> plain = posed(tube), got = posed(placed);
    float worst = 0;
    for (std::size_t v = 0; v < got.size(); ++v)
        worst = std::max(worst, length(transform_point(to_matrix(parent), plain[v]) - got[v]));
    CHECK(worst < 1e-5F);
}

TEST_CASE("dual-quaternion posing matches Maya's export" * doctest::test_suite("corpus")) {
    const Asset asset = read_asset(test::corpus_path("fbx/small/maya_dual_quaternion_7500_ascii.fbx")).asset;
    const std::vector<Vec3> maya_cm = read_points(test::corpus_path("fbx/small/maya_dual_quaternion.obj"));
    const FlatRig rig = flatten(asset);
    const auto worst_mm = [&](Skinning skinning) {
        const std::vector<Vec3> points =
            points_of(point_layout(asset, rig), posed_positions(asset, rig, neutral_pose(asset), skinning));
        REQUIRE(points.size() == maya_cm.size());
        float worst = 0;
        for (std::size_t p = 0; p < points.size(); ++p)
            worst = std::max(worst, length(points[p] * 1000 - maya_cm[p] * 10));
        return worst;
    };
    CHECK(worst_mm(Skinning::dual_quaternion) < 0.001F);
    CHECK(worst_mm(Skinning::linear) > 1);
}
