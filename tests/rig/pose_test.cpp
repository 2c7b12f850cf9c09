#include <doctest/doctest.h>

#include "base/geometry/transform.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/shapes.hpp"
#include "support/assets.hpp"

using namespace morphkit;

TEST_CASE("a pose applies morphs first and joints second, and ignores a skinned mesh's own node") {
    Asset asset = test::grid_asset({"jawOpen"});
    test::add_two_joint_skin(asset);
    VertexSet& set = asset.meshes[0].vertex_sets[0];
    set.positions[0] = {0.1F, 0, 0};
    set.shapes[0] = {.vertices = {0}, .positions = {{0.02F, 0, 0}}};
    set.weights[0] = set.weights[1] = 0.5F;
    asset.nodes[0].transform.translation = {5, 5, 5};
    asset.nodes[2].transform.rotation = axis_angle({0, 0, 1}, std::numbers::pi / 2);

    const VertexMatrices matrices(asset, world_matrices(asset, default_pose(asset)), 0, set);
    const Vec3 posed = posed_positions(set, std::vector{1.0F}, matrices)[0];
    CHECK(length(posed - Vec3{0.11F, 0.01F, 0}) < 1e-7);
}

TEST_CASE("node weights replace the mesh's defaults") {
    Asset asset = test::grid_asset();
    asset.meshes[0].targets[0].default_weight = 1;
    CHECK(default_pose(asset).weights[0] == std::vector{1.0F, 0.0F});
    asset.nodes[0].weights = {0, 0.25F};
    CHECK(default_pose(asset).weights[0] == std::vector{0.0F, 0.25F});
}

TEST_CASE("curves step, blend and follow their tangents") {
    Channel channel{.times = {1, 3}, .width = 1, .values = {0, 2}};
    CHECK(sample_channel(channel, 0)[0] == 0);
    CHECK(sample_channel(channel, 1.5)[0] == 0.5F);
    CHECK(sample_channel(channel, 9)[0] == 2);
    channel.interpolation = Interpolation::step;
    CHECK(sample_channel(channel, 2.9)[0] == 0);
    channel.interpolation = Interpolation::cubic;
    channel.values = {0, 0, 4, 0, 2, 0};
    CHECK(sample_channel(channel, 2)[0] == 2);
}

TEST_CASE("a slider passes through its in-between") {
    const std::vector<Target> targets{{.name = "out"},
                                      {.name = "half", .in_between_of = 0, .in_between_at = 0.5F}};
    const auto weights_at = [&](float slider) {
        std::vector<float> weights{slider, 0};
        apply_in_betweens(targets, weights);
        return weights;
    };
    CHECK(weights_at(0.25F) == std::vector{0.0F, 0.5F});
    CHECK(weights_at(0.75F) == std::vector{0.5F, 0.5F});
    CHECK(weights_at(1) == std::vector{1.0F, 0.0F});
}

TEST_CASE("flattening joins the targets of one name across meshes, in world space") {
    Asset asset = test::grid_asset({"a", "b"});
    asset.meshes.push_back(test::grid_asset({"b", "b"}).meshes[0]);
    asset.nodes.push_back({.transform = {.scale = {-2, 2, 2}}, .mesh = 1});
    asset.scenes[0].roots.push_back(1);

    const FlatRig rig = flatten(asset);
    REQUIRE(rig.shapes.size() == 3);
    CHECK(rig.parts[1].shapes == std::vector{1, 2});
    const Shape& repeated = asset.meshes[1].vertex_sets[0].shapes[1];
    CHECK(largest_delta(rig.shapes[2].deltas) == doctest::Approx(2 * largest_delta(repeated)));
    const std::size_t mirrored = rig.triangles.size() / 2;
    CHECK(rig.triangles[mirrored + 1] - rig.parts[1].first_vertex == rig.triangles[2]);
}

TEST_CASE("selecting vertices carries their deltas along") {
    const VertexSet set = test::grid_asset().meshes[0].vertex_sets[0];
    const VertexSet selected = select_vertices(set, std::vector{35U, 0U, 35U});
    CHECK(selected.shapes[0].vertices == std::vector{0U, 2U});
    CHECK(selected.shapes[0].positions[1] == set.shapes[0].positions.back());
    CHECK(selected.attributes[0].values[4] == set.attributes[0].values[70]);
}
