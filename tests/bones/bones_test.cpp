#include <doctest/doctest.h>

#include <algorithm>

#include "base/core/parallel.hpp"
#include "base/geometry/fits.hpp"
#include "base/geometry/transform.hpp"
#include "base/geometry/weld.hpp"
#include "model/hybrid/driver.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/face_shapes.hpp"
#include "model/rig/point_layout.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/skinning.hpp"
#include "morphkit/bones.hpp"
#include "support/assets.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"
#include "support/limbs.hpp"

using namespace morphkit;
using namespace morphkit::bones;

namespace {

double worst_mm(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    REQUIRE(a.size() == b.size());
    double worst = 0;
    for (std::size_t v = 0; v < a.size(); ++v) worst = std::max(worst, mm_per_metre * length(a[v] - b[v]));
    return worst;
}

std::vector<Vec3> under_clip(const Asset& asset, const std::string& name, double seconds = 1) {
    return posed_positions(asset, flatten(asset), pose_at(asset, find_clip(asset, name), seconds));
}

std::vector<Vec3> under_shape(const Asset& asset, const std::string& name) {
    const FlatRig rig = flatten(asset);
    const auto shape = std::ranges::find(rig.shapes, name, &FlatShape::name);
    REQUIRE(shape != rig.shapes.end());
    return displaced(rig.positions, shape->deltas);
}

/// Plays each shape's clip as any player would.
double worst_shape_mm(const Asset& shaped, const Asset& jointed) {
    const FlatRig rig = flatten(shaped);
    double worst = 0;
    for (const FlatShape& shape : rig.shapes)
        worst = std::max(
            worst,
            worst_mm(displaced(rig.positions, shape.deltas),
                     posed_positions(jointed, rig, pose_at(jointed, find_clip(jointed, shape.name), 1))));
    return worst;
}

bool has_note(const BonesResult& traded, std::string_view code) {
    return std::ranges::find(traded.notes, code, &Note::code) != traded.notes.end();
}

Channel turning(int node, Vec3d axis, double radians) {
    const Quat q = axis_angle(axis, radians);
    return {.node = node,
            .property = Property::rotation,
            .times = {0, 1},
            .width = 4,
            .values = {0, 0, 0, 1, float(q.x), float(q.y), float(q.z), float(q.w)}};
}

/// "Nod" turns the neck and the head. "Talk" raises three shapes over a second.
Asset animated_head() {
    Asset asset = test::head();
    asset.clips = {{"Nod", {turning(0, {0, 1, 0}, 0.5), turning(1, {1, 0, 0}, 0.4)}}, {"Talk"}};
    for (const int node : drawn_nodes(asset)) {
        const std::vector<Target>& targets = asset.meshes[asset.nodes[node].mesh].targets;
        Channel channel{.node = node, .times = {0, 1}, .width = static_cast<std::uint32_t>(targets.size())};
        channel.values.resize(targets.size());
        for (const Target& target : targets)
            channel.values.push_back(target.name == "jawOpen" || target.name == "mouthSmileLeft" ||
                                             target.name == "eyeBlinkRight"
                                         ? 0.6F
                                         : 0);
        if (!targets.empty()) asset.clips[1].channels.push_back(channel);
    }
    return asset;
}

const BonesResult& jointed_head() {
    static const BonesResult traded = shapes_to_joints(animated_head(), {.count = 24});
    return traded;
}

/// Two halves of a grid, each turned and shifted as one piece by each shape.
Asset rigid_halves() {
    Asset asset = test::grid_asset({"a", "b", "c"}, 10);
    VertexSet& set = asset.meshes[0].vertex_sets[0];
    for (std::size_t s = 0; s < set.shapes.size(); ++s) {
        std::vector<Vec3> deltas;
        for (const Vec3 p : set.positions) {
            const double side = p.x < 0 ? -1 : 1, step = static_cast<double>(s);
            const Mat4 motion =
                to_matrix({{0.004 * side, 0.01 * step, 0.005}, axis_angle({side, step, 1}, 0.1)});
            deltas.push_back(transform_point(motion, p) - p);
        }
        set.shapes[s] = sparse_shape(deltas);
    }
    return asset;
}

} // namespace

TEST_CASE("rigid pieces are found, whatever the node above them does") {
    for (const Vec3d scale : {Vec3d{1, 1, 1}, {-1, 1, 1}}) {
        Asset asset = rigid_halves();
        test::place(asset, {{1, 2, 3}, axis_angle({1, 2, 3}, 1), scale});
        const BonesResult traded = shapes_to_joints(asset, {.count = 2, .influences = 1});
        CHECK(traded.joints.size() == 2);
        CHECK(worst_shape_mm(asset, traded.asset) < 0.2);
    }
    // A joint that turned under an uneven scale would shear.
    Asset squashed = rigid_halves();
    test::place(squashed, {.scale = {1, 1, 0.5}});
    VertexSet& set = squashed.meshes[0].vertex_sets[0];
    for (Vec3& p : set.positions) p.z *= 2;
    for (Shape& shape : set.shapes)
        for (Vec3& delta : shape.positions) delta.z *= 2;
    CHECK(worst_shape_mm(squashed, shapes_to_joints(squashed, {.count = 2, .influences = 1}).asset) < 0.2);
}

TEST_CASE("a head's shapes become clips on joints under its head, with the error that is reported") {
    const BonesResult& traded = jointed_head();
    CHECK(flatten(traded.asset).shapes.empty());
    CHECK(traded.joints.size() == 24);
    CHECK(traded.asset.nodes[1].children.size() == 24);
    CHECK(traded.shapes.size() == 52);
    const Errors errors = overall_errors(traded);
    CHECK(errors.mean_mm < 0.1);
    CHECK(errors.max_mm < 5);
    CHECK(worst_shape_mm(test::head(), traded.asset) == doctest::Approx(errors.max_mm).epsilon(0.001));
    CHECK(traded.gaps.size() == 3);
}

TEST_CASE("body animation is as it was, and weight curves play on the joints") {
    const Asset source = animated_head();
    const BonesResult& traded = jointed_head();
    CHECK(worst_mm(under_clip(source, "Nod"), under_clip(traded.asset, "Nod")) < 0.001);
    REQUIRE(traded.clips.size() == 1);
    const double miss_mm = worst_mm(under_clip(source, "Talk"), under_clip(traded.asset, "Talk"));
    CHECK(miss_mm < 3);
    CHECK(traded.clips[0].max_mm == doctest::Approx(miss_mm).epsilon(0.05));
}

TEST_CASE("seams stay shut") {
    const FlatRig rig = flatten(test::head());
    Welding welding = weld_by_position(rig.positions);
    for (const FlatShape& shape : rig.shapes)
        part_by_motion(welding, shape.deltas.vertices, shape.deltas.positions);
    REQUIRE(welding.point_count < rig.positions.size());
    const std::vector<Vec3> posed = under_clip(jointed_head().asset, "Talk");
    std::vector<Vec3> of_point(welding.point_count), shut;
    for (std::size_t v = 0; v < posed.size(); ++v) of_point[welding.point_of[v]] = posed[v];
    for (const std::uint32_t point : welding.point_of) shut.push_back(of_point[point]);
    CHECK(worst_mm(posed, shut) < 1e-4);
}

TEST_CASE("weights keep to their count and do not depend on the number of threads") {
    const Asset asset = test::grid_asset({"a", "b", "c", "d", "e"}, 40);
    for (const std::size_t influences : {2, 6}) {
        set_thread_count(1);
        const Asset alone = shapes_to_joints(asset, {.count = 8, .influences = influences}).asset;
        set_thread_count(0);
        CHECK(shapes_to_joints(asset, {.count = 8, .influences = influences}).asset == alone);
        const VertexSet& set = alone.meshes[0].vertex_sets[0];
        std::size_t most = 0;
        for (auto first = set.weights.begin(); first != set.weights.end(); first += set.influences)
            most = std::max<std::size_t>(
                most, std::count_if(first, first + set.influences, [](float w) { return w > 0; }));
        CHECK(most == influences);
        CHECK(std::ranges::min(set.weights) == 0);
    }
}

TEST_CASE("a hybrid meets its error on every shape with far fewer deltas") {
    const auto delta_count = [](const Asset& asset) {
        std::size_t count = 0;
        for (const FlatShape& shape : flatten(asset).shapes) count += shape.deltas.vertices.size();
        return count;
    };
    const Asset source = animated_head();
    const BonesResult traded = shapes_to_joints(source, {.count = 12, .correctives_mm = 0.5});
    CHECK(worst_shape_mm(source, traded.asset) <= 0.5);
    CHECK(delta_count(traded.asset) < delta_count(source) / 3);
    CHECK(worst_mm(under_clip(source, "Talk"), under_clip(traded.asset, "Talk")) < 2);

    const BonesResult back = joints_to_shapes(traded.asset, {});
    CHECK(back.asset.nodes.size() == source.nodes.size());
    CHECK(back.asset.skins == source.skins);
    CHECK(back.asset.clips.size() == 2);
    CHECK(flatten(back.asset).shapes.size() == 52);
    CHECK(worst_mm(under_shape(source, "jawOpen"), under_shape(back.asset, "jawOpen")) <= 0.5);
    CHECK(worst_mm(under_clip(source, "Talk"), under_clip(back.asset, "Talk")) < 1.5);
}

TEST_CASE("a jaw joint and eye joints carry their parts, and mouthClose still shuts the lips") {
    const Asset source = test::head();
    const BonesResult traded =
        shapes_to_joints(source, {.count = 0, .makes_jaw = true, .makes_eyes = true, .correctives_mm = 0.1});
    CHECK(traded.joints == std::vector<std::string>{"eyeLeft", "eyeRight", "jaw"});
    CHECK(worst_shape_mm(source, traded.asset) <= 0.1);
    for (const char* name : {"Eyes", "LowerTeeth"})
        CHECK(traded.asset.meshes[test::mesh_index(source, name)].targets.empty());
    REQUIRE(traded.gaps.back().name == "mouthClose");
    CHECK(traded.gaps.back().after_mm < traded.gaps.back().before_mm + 0.2);
    CHECK(test::contains(test::error_of([] { shapes_to_joints(rigid_halves(), {.makes_jaw = true}); }),
                         "no face was found"));
}

TEST_CASE("the contact weight spends accuracy on shutting lids and lips") {
    const auto gaps_mm = [](const BonesResult& traded) {
        double sum = 0;
        for (const GapChange& gap : traded.gaps) sum += gap.after_mm;
        return sum;
    };
    const BonesResult plain = shapes_to_joints(test::head(), {.count = 8}),
                      stressed = shapes_to_joints(test::head(), {.count = 8, .contact_weight = 20});
    CHECK(gaps_mm(stressed) < gaps_mm(plain) / 2);
    CHECK(overall_errors(stressed).mean_mm > overall_errors(plain).mean_mm);
}

TEST_CASE("default weights, in-betweens, dead shapes and clashing clips survive the trade") {
    Asset asset = rigid_halves();
    Mesh& mesh = asset.meshes[0];
    mesh.targets = {{"a", 0.5F}, {"half a", 0, 0, 0.5F}, {"dead"}};
    mesh.vertex_sets[0].shapes[2] = {};
    asset.clips = {{"a", {turning(0, {0, 0, 1}, 1)}}};
    const BonesResult traded = shapes_to_joints(asset, {.count = 2, .influences = 1});
    const auto shown = [](const Asset& rig) { return posed_positions(rig, flatten(rig), default_pose(rig)); };
    CHECK(worst_mm(shown(asset), shown(traded.asset)) < 0.3);
    CHECK(worst_shape_mm(asset, traded.asset) < 0.2);
    CHECK(worst_mm(under_clip(asset, "a"), under_clip(traded.asset, "a (clip)")) < 0.3);
    CHECK(joints_to_shapes(traded.asset, {}).asset.meshes[0].targets == mesh.targets);
    CHECK(test::contains(test::error_of([&] { shapes_to_joints(traded.asset, {}); }), "on joints already"));
}

TEST_CASE("a shape of the body stays a shape") {
    Asset asset = test::head();
    const VertexSet& set = asset.meshes[0].vertex_sets[0];
    const float lowest = std::ranges::min(set.positions, {}, &Vec3::y).y;
    test::edit_shape(asset, "cheekPuff", [&](Vec3 p, Vec3) {
        return p.y < lowest + 0.01F ? Vec3{0, 0, 0.01F} : Vec3{};
    });
    const BonesResult traded = shapes_to_joints(asset, {.count = 2});
    CHECK(has_note(traded, "bones/kept-shapes"));
    CHECK(worst_mm(under_shape(asset, "cheekPuff"), under_shape(traded.asset, "cheekPuff")) < 0.001);
}

TEST_CASE("the driver plays a clip of shapes on the joints") {
    CHECK_FALSE(Driver::of(test::head()));
    const std::optional<Driver> driver = Driver::of(jointed_head().asset);
    REQUIRE(driver);
    const Asset& shaped = driver.value().shaped();
    Clip clip{"Open"};
    for (const int node : drawn_nodes(shaped)) {
        Channel channel{.node = node, .times = {0}};
        for (const Target& target : shaped.meshes[shaped.nodes[node].mesh].targets)
            channel.values.push_back(target.name == "jawOpen" ? 1 : 0);
        channel.width = static_cast<std::uint32_t>(channel.values.size());
        if (channel.width > 0) clip.channels.push_back(channel);
    }
    Asset driven = jointed_head().asset;
    driven.clips.push_back(driver.value().on_joints(clip, 1e-4));
    CHECK(worst_mm(under_clip(driven, "Open"), under_clip(driven, "jawOpen")) < 0.001);
    clip.name = "jawOpen";
    CHECK(test::contains(test::error_of([&] { driver.value().on_joints(clip, 0); }), "stands for a shape"));
}

TEST_CASE("baking adds a joint's turn to the shape that it works with") {
    Asset asset = test::head();
    test::scale_shape(asset, "jawOpen", 0.2F);
    const float chin_y = flatten(asset).positions[0].y;
    test::add_joint(asset, "Jaw", {0, chin_y, 0}, "LowerTeeth", [](Vec3) { return 1.0F; });
    const int jaw = static_cast<int>(asset.nodes.size()) - 1;
    asset.clips = {{"Open", {turning(jaw, {1, 0, 0}, 0.3)}}};
    Pose both = pose_at(asset, asset.clips[0], 1);
    const FlatRig rig = flatten(asset);
    for (const FlatPart& part : rig.parts)
        for (std::size_t t = 0; t < part.shapes.size(); ++t)
            both.weights[part.node][t] = rig.shapes[part.shapes[t]].name == "jawOpen" ? 1 : 0;
    const std::vector<Vec3> wanted = posed_positions(asset, rig, both);
    REQUIRE(worst_mm(wanted, under_shape(asset, "jawOpen")) > 5);

    for (const BakeOptions& options :
         {BakeOptions{.poses = {{"jawOpen", "Open"}}},
          BakeOptions{.turns = {{"JawOpen", "Jaw", {1, 0, 0}, 0.3 * degrees_per_radian}}}})
        CHECK(worst_mm(wanted, under_shape(joints_to_shapes(asset, options).asset, "jawOpen")) < 0.001);
    CHECK(test::contains(test::error_of([&] {
                             joints_to_shapes(asset, {.turns = {{"jawOpen", "Jow"}}});
                         }),
                         "nearest is \"Jaw\""));
    CHECK(test::contains(test::error_of([] { joints_to_shapes(test::head(), {}); }), "nothing to bake"));
}

TEST_CASE("eye joints are baked into eyeLook shapes that look the right way") {
    Asset asset = test::head();
    const int eyes = test::mesh_index(asset, "Eyes");
    const Mesh sculpted = asset.meshes[eyes];
    for (const Target& target : sculpted.targets) test::remove_shape(asset, target.name, "Eyes");
    const std::vector<Vec3> balls = asset.meshes[eyes].vertex_sets[0].positions;
    for (const float side : {1.0F, -1.0F}) {
        std::vector<Vec3> ball = balls;
        std::erase_if(ball, [&](Vec3 p) { return p.x * side < 0; });
        const Vec3 centre = fit_sphere(ball).value_or(Sphere{}).centre;
        test::add_joint(asset, side > 0 ? "L" : "R", centre, "Eyes",
                        [&](Vec3 p) { return p.x * side > 0 ? 1.0F : 0; });
    }
    const BonesResult traded = joints_to_shapes(asset, {});
    const Mesh& baked = traded.asset.meshes[eyes];
    REQUIRE(baked.targets.size() == 8);

    for (std::size_t t = 0; t < 8; ++t) {
        const auto same = std::ranges::find(sculpted.targets, baked.targets[t].name, &Target::name);
        const Shape &a = baked.vertex_sets[0].shapes[t],
                    &b = sculpted.vertex_sets[0].shapes[same - sculpted.targets.begin()];
        CHECK(dot(a, b) > 0.9 * std::sqrt(dot(a, a) * dot(b, b)));
    }
}

TEST_CASE("a corrective driven by the joint's angle gives a twisted tube its volume back") {
    const Asset tube = test::twisted_tube(120);
    const BonesResult traded = joints_to_shapes(tube, {.volumes = {{"Lower"}}});
    const FlatRig rig = flatten(tube);
    for (const double seconds : {0.0, 0.3, 0.7, 1.0}) {
        const std::vector<Vec3> posed = under_clip(traded.asset, "Twist", seconds);
        CHECK(test::tube_volume(tube, posed) / test::tube_volume(tube, rig.positions) ==
              doctest::Approx(1).epsilon(0.02));
        CHECK(worst_mm(posed, posed_positions(tube, rig, pose_at(tube, tube.clips[0], seconds),
                                              Skinning::dual_quaternion)) < 2.5);
    }
    CHECK(overall_errors(traded).max_mm < 0.1);
    CHECK(test::contains(test::error_of([&] { joints_to_shapes(tube, {.volumes = {{"Upper"}}}); }),
                         "is not turned"));
}

TEST_CASE("a jaw that only its joint opens is found, and baked into a jawOpen that works alone") {
    Asset asset =
        shapes_to_joints(test::head(), {.count = 0, .makes_jaw = true, .correctives_mm = 0.1}).asset;
    asset.clips.clear();
    const std::vector<Vec3> wanted = under_shape(test::head(), "jawOpen");
    REQUIRE(worst_mm(flatten(asset).positions, wanted) > 25);
    const BonesResult traded = joints_to_shapes(asset, {});
    CHECK(has_note(traded, "bones/usual-angle"));
    CHECK(worst_mm(under_shape(traded.asset, "jawOpen"), wanted) < 5);
}
