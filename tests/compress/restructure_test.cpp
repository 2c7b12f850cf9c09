#include <doctest/doctest.h>

#include "model/rig/edit_targets.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/restructure.hpp"
#include "support/assets.hpp"
#include "support/files.hpp"

using namespace morphkit;

TEST_CASE("still triangles move to a skinned child without targets") {
    Asset asset = test::grid_asset({"jawOpen"}, 10);
    test::add_two_joint_skin(asset);
    // Exporters leave rounding noise on vertices that do not move.
    Shape& shape = asset.meshes[0].vertex_sets[0].shapes[0];
    shape = add_shapes(shape, {.vertices = {0}, .positions = {{1e-8F, 0, 0}}});
    const std::size_t corners = flatten(asset).triangles.size();
    restructure(asset, {.split_still = true});
    REQUIRE(asset.meshes.size() == 2);
    CHECK(asset.meshes[0].vertex_sets[0].positions.size() == 60);
    CHECK(asset.meshes[1].targets.empty());
    CHECK(asset.nodes[asset.nodes[0].children.at(0)].skin == 0);
    CHECK(flatten(asset).triangles.size() == corners);
}

TEST_CASE("shapes are kept by profile under any spelling, with their in-betweens") {
    Asset asset = test::grid_asset({"AK_25_JawOpen", "half", "eyeBlink_L", "wink", "fat"});
    asset.meshes[0].targets[1].in_between_of = 0;
    restructure(asset, {.keep = {"speech", "w*"}});
    const std::vector<Target>& targets = asset.meshes[0].targets;
    REQUIRE(targets.size() == 3);
    CHECK(targets[1].name == "half");
    CHECK(targets[2].name == "wink");
    CHECK(test::contains(test::error_of([&] { restructure(asset, {.keep = {"wank"}}); }), "\"wink\""));
}

TEST_CASE("baking moves the vertices and removes the shape") {
    Asset asset = test::grid_asset({"identity0", "jawOpen"});
    const VertexSet before = asset.meshes[0].vertex_sets[0];
    restructure(asset, {.bake = {{"identity0", 0.5F}}});
    CHECK(asset.meshes[0].vertex_sets[0].positions.back() ==
          before.positions.back() + before.shapes[0].positions.back() * 0.5F);
    CHECK(asset.meshes[0].vertex_sets[0].shapes == std::vector{before.shapes[1]});
}

TEST_CASE("a target that only turned normals is empty once they are dropped") {
    Asset asset = test::grid_asset({"a", "b"});
    for (Vec3& delta : asset.meshes[0].vertex_sets[0].shapes[0].positions) delta = {};
    restructure(asset, {.drop_normals = true, .drop_empty = true});
    REQUIRE(asset.meshes[0].targets.size() == 1);
    CHECK(asset.meshes[0].vertex_sets[0].shapes[0].normals.empty());
}

TEST_CASE("a group that the rig lacks is no mistake, unless nothing would be kept") {
    Asset asset = test::grid_asset({"jawOpen", "fat"});
    restructure(asset, {.keep = {"arkit52", "visemes"}});
    CHECK(asset.meshes[0].targets == std::vector<Target>{{"jawOpen"}});
    CHECK(test::contains(test::error_of([&] { restructure(asset, {.keep = {"visemes"}}); }),
                         "no shape of this group"));
}

TEST_CASE("a mesh that was split still has whole-number positions") {
    const Asset decoded =
        compress(test::grid_asset(), {.restructuring = {.split_still = true}, .engine = "three"}).decoded;
    REQUIRE(decoded.meshes.size() == 2);
    CHECK(decoded.nodes[0].transform.scale.x < 0.001);
    CHECK(decoded.nodes[1].transform.scale.x == doctest::Approx(1).epsilon(0.01));
}
