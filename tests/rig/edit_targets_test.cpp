#include <doctest/doctest.h>

#include "model/rig/edit_targets.hpp"
#include "model/rig/vrm.hpp"
#include "support/assets.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

Asset driven_asset() {
    Asset asset = test::grid_asset({"a", "b", "c"});
    asset.nodes[0].weights = {0.1F, 0.2F, 0.5F};
    asset.clips = {{.channels = {{.node = 0, .times = {0, 1}, .width = 3, .values = {1, 2, 3, 4, 5, 6}}}}};
    asset.kept = R"({"extensions":{"VRM":{"blendShapeMaster":{"blendShapeGroups":[{"name":"Joy","binds":[
        {"mesh":0,"index":0,"weight":100},{"mesh":0,"index":2,"weight":50}]}]}},
        "VRMC_vrm":{"expressions":{"preset":{"blink":{"morphTargetBinds":[{"node":0,"index":2,"weight":1}]}}}}}})";
    return asset;
}

} // namespace

TEST_CASE("weights, curves and VRM binds follow a removed target") {
    Asset asset = driven_asset();
    remove_targets(asset, 0, {true, false, false});
    CHECK(asset.meshes[0].targets[1].name == "c");
    CHECK(asset.nodes[0].weights == std::vector{0.2F, 0.5F});
    CHECK(asset.clips[0].channels[0].values == std::vector<float>{2, 3, 5, 6});
    const std::vector<VrmExpression> expressions = vrm_expressions(asset);
    REQUIRE(expressions[0].binds.size() == 1);
    CHECK(expressions[0].binds[0].target == 1);
    CHECK(expressions[0].binds[0].weight == 0.5F);
    CHECK(expressions[1].binds[0].target == 1);
}

TEST_CASE("merged targets add their deltas and average their curves") {
    Asset asset = driven_asset();
    const std::vector<Shape> before = asset.meshes[0].vertex_sets[0].shapes;
    renumber_targets(asset, 0, std::vector{0, 1, 0});
    CHECK(asset.meshes[0].vertex_sets[0].shapes[0].positions[0] ==
          before[0].positions[0] + before[2].positions[0]);
    CHECK(asset.clips[0].channels[0].values == std::vector<float>{2, 2, 5, 5});
    CHECK(vrm_expressions(asset)[0].binds.size() == 1);
}

TEST_CASE("a new target rests in every curve") {
    Asset asset = driven_asset();
    CHECK(add_target(asset, 0, {.name = "d"}) == 3);
    CHECK(asset.clips[0].channels[0].values == std::vector<float>{1, 2, 3, 0, 4, 5, 6, 0});
}

TEST_CASE("targets are not renumbered under an unknown extension") {
    Asset asset = test::grid_asset();
    asset.kept = R"({"extensionsUsed":["ACME_face"]})";
    CHECK(test::contains(test::error_of([&] { remove_targets(asset, 0, {true, false}); }), "ACME_face"));
}
