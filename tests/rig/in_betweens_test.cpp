#include <doctest/doctest.h>

#include "model/rig/edit_targets.hpp"
#include "model/rig/in_betweens.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/sliders.hpp"
#include "morphkit/animate.hpp"
#include "support/fbx.hpp"

using namespace morphkit;
using test::is_near;

namespace {

constexpr Vec3 opened{0, 0, 0.01F}, half_way{0, 0.002F, 0.005F};

/// Two triangles whose first vertices "open" moves alike. Only the first has the in-between "open@50".
Asset uneven_rig() {
    Mesh plain{.vertex_sets = {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .shapes = {{{0}, {opened}}}}},
               .primitives = {{.indices = {0, 1, 2}}},
               .targets = {{"open"}}};
    Mesh curved = plain;
    curved.targets.push_back({"open@50", 0, 0, 0.5F});
    curved.vertex_sets[0].shapes.push_back({{0}, {half_way}});
    return {.nodes = {{.mesh = 0}, {.mesh = 1}}, .meshes = {curved, plain}};
}

void check_half_open(const std::vector<Vec3>& points) {
    CHECK(is_near(points[0], half_way));
    CHECK(is_near(points[3], opened / 2));
}

} // namespace

TEST_CASE("a mesh without the in-between moves with the one that has it") {
    const Asset asset = uneven_rig();
    const FlatRig rig = flatten(asset);
    for (const Slider& slider : {Slider{"open", 0.5F}, Slider{"open@50", 1}}) {
        check_half_open(posed_points(asset, {.sliders = {slider}}));
        check_half_open(morphed_positions(rig, slider_weights(asset, rig, {&slider, 1})));
    }
    for (const Curve& curve : {Curve{"open", {0, 1}}, Curve{"open@50", {0, 2}}}) {
        const Asset played = animate(asset, {{"take", {0, 1}, {curve}}}).asset;
        check_half_open(posed_points(played, {.clip = "take", .seconds = 0.5}));
        check_half_open(
            morphed_positions(rig, flat_weights(played, rig, pose_at(played, played.clips[0], 0.5))));
    }
}

TEST_CASE("an edit of a shape reaches its in-betweens") {
    const auto in_between_after = [](Shape shape) {
        Mesh mesh = uneven_rig().meshes[0];
        set_shape(mesh, 0, 0, std::move(shape));
        const Shape& in_between = mesh.vertex_sets[0].shapes[1];
        return dense_deltas(in_between, in_between.positions, 3);
    };
    const std::vector<Vec3> wider = in_between_after({{0, 1}, {opened, opened}}),
                            moved = in_between_after({{1}, {opened}});
    CHECK(is_near(wider[0], half_way));
    CHECK(is_near(wider[1], opened / 2));
    CHECK(is_near(moved[0], {}));
    CHECK(in_between_after({}) == std::vector<Vec3>(3));
}

TEST_CASE("a rig that rests on an in-between looks the same without it") {
    Asset asset = uneven_rig();
    asset.meshes[0].targets[1].default_weight = 1;
    asset.meshes[1].targets[0].default_weight = 0.5F;
    drop_in_betweens(asset);
    CHECK(asset.meshes[0].targets.size() == 1);
    check_half_open(posed_points(asset, {}));
}

TEST_CASE("a skin that mirrors its mesh is flattened right side out") {
    Asset asset = uneven_rig();
    asset.nodes = {{.mesh = 1, .skin = 0}, {.transform = {.scale = {-1, 1, 1}}}};
    asset.skins = {{.joints = {1}, .inverse_binds = {Mat4{}}}};
    VertexSet& set = asset.meshes[1].vertex_sets[0];
    set.influences = 4;
    set.joints.resize(12);
    set.weights = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    const FlatRig rig = flatten(asset);
    const auto corner = [&](int k) { return rig.positions[rig.triangles[k]]; };
    CHECK(cross(corner(1) - corner(0), corner(2) - corner(0)).z > 0);
}
