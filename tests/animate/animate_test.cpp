#include <doctest/doctest.h>

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "model/generator/head.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/point_layout.hpp"
#include "model/rig/vrm.hpp"
#include "morphkit/animate.hpp"
#include "ops/animate/take_clip.hpp"
#include "ops/animate/visemes.hpp"
#include "support/assets.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

Take take_with(const std::vector<std::pair<std::string, std::function<double(double)>>>& curves,
               double seconds = 2) {
    Take take{"take"};
    for (int frame = 0; frame <= 60 * seconds; ++frame) take.times.push_back(frame / 60.0);
    for (const auto& curve : curves)
        for (const double time : take.times)
            (time == 0 ? take.curves.emplace_back(Curve{curve.first}) : take.curves.back())
                .values.push_back(float(curve.second(time)));
    return take;
}

auto constant(double value) {
    return [value](double) { return value; };
}

float at(const Take& take, const char* name, double seconds) {
    REQUIRE(find_curve(take, name) != nullptr);
    return value_at(take, *find_curve(take, name), seconds);
}

/// The worst distance between two clips of one rig, at the take's frames.
double distance_mm(const Asset& asset, const Clip& a, const Clip& b, const Take& take,
                   std::size_t stride = 1) {
    const FlatRig rig = flatten(asset);
    float worst = 0;
    for (std::size_t f = 0; f < take.times.size(); f += stride) {
        const std::vector<Vec3> p = posed_positions(asset, rig, pose_at(asset, a, take.times[f])),
                                q = posed_positions(asset, rig, pose_at(asset, b, take.times[f]));
        for (std::size_t v = 0; v < p.size(); ++v) worst = std::max(worst, length(p[v] - q[v]));
    }
    return mm_per_metre * worst;
}

/// The sample with its eyeballs on joints of their own, under the head's.
Asset head_with_eye_joints(bool keeps_look_shapes) {
    Asset head = sample::make_head({});
    Skin& skin = head.skins[0];
    const std::vector<Mat4> world = world_matrices(head, neutral_pose(head));
    const int parent = skin.joints.back();
    VertexSet& eyes = std::ranges::find(head.meshes, "Eyes", &Mesh::name)->vertex_sets[0];
    for (const float side : {1.0F, -1.0F}) {
        Vec3d centre;
        for (const Vec3 p : eyes.positions)
            if (p.x * side > 0) centre += to_double(p) * (2.0 / double(eyes.positions.size()));
        for (std::size_t v = 0; v < eyes.positions.size(); ++v) {
            if (eyes.positions[v].x * side < 0) continue;
            std::fill_n(&eyes.weights[4 * v], 4, 0.0F);
            eyes.weights[4 * v] = 1;
            eyes.joints[4 * v] = static_cast<std::uint16_t>(skin.joints.size());
        }
        skin.joints.push_back(static_cast<int>(head.nodes.size()));
        skin.inverse_binds.push_back(translation_matrix(-centre));
        head.nodes[parent].children.push_back(skin.joints.back());
        head.nodes.push_back({.name = side > 0 ? "L" : "R",
                              .transform = {.translation = transform_point(inverse(world[parent]), centre)}});
    }
    if (!keeps_look_shapes) std::ranges::fill(eyes.shapes, Shape{});
    return head;
}

/// Where the joint's forward axis points at the start of the clip.
Vec3d gaze_of(const Asset& asset, const Clip& clip, const char* name) {
    const auto node =
        std::ranges::find_if(asset.nodes, [&](const Node& n) { return n.name == name && n.mesh == none; }) -
        asset.nodes.begin();
    return transform_vector(world_matrices(asset, pose_at(asset, clip, 0))[node], Vec3d{0, 0, 1});
}

} // namespace

TEST_CASE("a take drives every mesh with the shape, inside the budget, and says what is left over") {
    const Asset head = sample::make_head({});
    const Take take = edited(take_with({{"JawOpen", [](double t) { return 0.5 + 0.5 * std::sin(2 * t); }},
                                        {"eyeBlink_L", constant(0.3)},
                                        {"wiggle", constant(1)}}),
                             {});
    const TakeClip thinned = clip_of_take(head, take, 0.1), raw = clip_of_take(head, take, 0);
    CHECK(thinned.clip.channels.size() >= 4);
    CHECK(thinned.keys < raw.keys / 3);
    CHECK(distance_mm(head, thinned.clip, raw.clip, take) <= 0.1);
    CHECK(thinned.unused_curves == std::vector<std::string>{"wiggle"});
    CHECK(thinned.undriven_shapes.size() == 50);
    CHECK(at(take_of(head, raw.clip), "jawOpen", 1) == doctest::Approx(0.5 + 0.5 * std::sin(2)));
}

TEST_CASE("a curve drives both halves of a split shape, and passes through an in-between") {
    Asset asset = test::grid_asset({"browInnerUp_L", "browInnerUp_R", "tongueOut", "half"});
    asset.meshes[0].targets[3] = {"half", 0, 2, 0.5F};
    const Clip clip =
        clip_of_take(asset, take_with({{"browInnerUp", constant(0.4)}, {"tongueOut", constant(0.25)}}), 0.1)
            .clip;
    CHECK(sample_channel(clip.channels[0], 1) == std::vector{0.4F, 0.4F, 0.0F, 0.5F});
    CHECK(at(take_of(asset, clip), "tongueOut", 1) == 0.25F);
}

TEST_CASE("the head turns on its joint, and an eye is turned by its joint or its shapes but never both") {
    const Take take = take_with({{"HeadYaw", constant(0.2)}, {"LeftEyeYaw", constant(0.3)}});
    const Asset on_joints = head_with_eye_joints(false), on_both = head_with_eye_joints(true);
    const Clip clip = clip_of_take(on_joints, take, 0.1).clip;
    CHECK(gaze_of(on_joints, clip, "R").x == doctest::Approx(std::sin(0.2)).epsilon(0.002));
    CHECK(gaze_of(on_joints, clip, "L").x == doctest::Approx(std::sin(0.5)).epsilon(0.002));

    const TakeClip by_shapes = clip_of_take(on_both, take, 0.1);
    CHECK(by_shapes.joints.size() == 1);
    CHECK(at(take_of(on_both, by_shapes.clip), "eyeLookOutLeft", 0) == doctest::Approx(0.3 / 0.611));
}

TEST_CASE("rotations that mirror the eyeLook curves are reflected, so that lids and eyeballs agree") {
    const Asset head = head_with_eye_joints(false);
    const Take take = take_with({{"eyeLookOutLeft", constant(0.5)},
                                 {"eyeLookInRight", constant(0.5)},
                                 {"LeftEyeYaw", constant(-0.3)},
                                 {"RightEyeYaw", constant(-0.3)}});
    CHECK(gaze_of(head, clip_of_take(head, take, 0.1).clip, "L").x > 0.29);
}

TEST_CASE("mirror, swap, gain, calibration, trim and only each do their one thing") {
    const Take take = take_with({{"jawLeft", constant(0.2)},
                                 {"mouthLeft", constant(0.4)},
                                 {"HeadYaw", constant(0.1)},
                                 {"eyeBlinkLeft", [](double t) { return t < 1 ? 0.2 : 1; }}});
    const Take mirrored = edited(take, {.mirror = true});
    CHECK(at(mirrored, "jawRight", 0) == 0.2F);
    CHECK(at(mirrored, "HeadYaw", 0) == -0.1F);
    const Take swapped = edited(take, {.swaps = {"mouth"}, .gains = {{"jaw*", 2}}});
    CHECK(at(swapped, "mouthRight", 0) == 0.4F);
    CHECK(at(swapped, "jawLeft", 0) == 0.4F);
    const Take cut =
        edited(take, {.neutral = TimeSpan{0, 0.5}, .trim = TimeSpan{0.5, 1.5}, .only = {"eyes"}});
    CHECK(cut.curves.size() == 1);
    CHECK(cut.times.back() == 1);
    CHECK(at(cut, "eyeBlinkLeft", 0.25) == doctest::Approx(0));
    CHECK(at(cut, "eyeBlinkLeft", 0.75) == doctest::Approx(1));
    CHECK(at(layered({take, cut}), "eyeBlinkLeft", 0.25) == doctest::Approx(0));
    CHECK(at(layered({take, cut}), "jawLeft", 2) == 0.2F);
}

TEST_CASE("smoothing takes out jitter, and neither delays nor flattens a blink") {
    const auto jitter = [](double t) { return 0.3 + 0.02 * std::cos(t * 60 * std::numbers::pi); };
    const auto blink = [](double t) { return std::exp(-std::pow((t - 1) / 0.08, 2)); };
    const Take smooth =
        edited(take_with({{"mouthSmileLeft", jitter}, {"eyeBlinkLeft", blink}}), {.smoothing_s = 0.05});
    CHECK(std::abs(at(smooth, "mouthSmileLeft", 1) - 0.3) < 0.002);
    CHECK(at(smooth, "eyeBlinkLeft", 1) > 0.999F);
    CHECK(at(smooth, "eyeBlinkLeft", 0.9) == doctest::Approx(at(smooth, "eyeBlinkLeft", 1.1)).epsilon(1e-4));
}

TEST_CASE("a mapping splits a signed curve and feeds several shapes") {
    const test::Scratch scratch;
    const fs::path path = scratch.write(
        "map.toml", "version = 1\n[map]\nopen = \"jawOpen\"\npurse = { mouthPucker = 1, jawOpen = 0.5 }\n"
                    "[positive]\nside = \"jawLeft\"\n[negative]\nside = \"jawRight\"\n");
    const Take take = edited(
        take_with(
            {{"open", constant(0.25)}, {"purse", constant(0.5)}, {"side", [](double t) { return t - 1; }}}),
        {.mapping = read_mapping(path)});
    CHECK(at(take, "jawOpen", 0) == 0.5F);
    CHECK(at(take, "jawRight", 0.25) == 0.75F);
    CHECK(at(take, "jawLeft", 0.25) == 0);
    CHECK(test::contains(
        test::error_of([&] { read_mapping(scratch.write("blank.toml", "[map]\nopen = ''\n")); }),
        "takes a shape's name"));
    CHECK(test::contains(test::error_of([&] { read_mapping(scratch.write("new.toml", "version = 2\n")); }),
                         "version 2"));
}

TEST_CASE("a list of visemes holds even a brief closure, and rounds the lips early") {
    Take take = take_from_cues(
        std::vector<VisemeCue>{{0, "aa"}, {0.5, "PP"}, {0.51, "E"}, {1, "ou"}, {1.3, "E"}, {1.6, "SS"}});
    CHECK(at(take, "viseme_PP", 0.55) == doctest::Approx(1));
    CHECK(at(take, "viseme_U", 0.94) > 0.15F);
    CHECK(at(take, "viseme_SS", 1.54) < 0.03F);
    const Asset head = sample::make_head({});
    const Take played = take_of(head, clip_of_take(head, take, 0.1).clip);
    CHECK(at(played, "jawOpen", 0.25) > 0.3F);
    CHECK(at(played, "jawOpen", 0.55) < 0.01F);
}

TEST_CASE("a VRM without ARKit shapes blinks through its presets") {
    for (const int version : {0, 1}) {
        Asset avatar = test::grid_asset({"Fcl_1", "Fcl_2"});
        test::make_vrm(avatar, version);
        set_vrm_expression(avatar, {version == 0 ? "Blink_L" : "blinkLeft", {{0, 1, 0.5F}}});
        const Clip clip =
            clip_of_take(avatar, take_with({{"eyeBlinkLeft", [](double) { return 0.5; }}}), 0.1).clip;
        CHECK(sample_channel(clip.channels.at(0), 1) == std::vector{0.0F, 0.25F});
    }
}

TEST_CASE("a rig with only visemes is driven from ARKit curves") {
    const Asset asset = test::grid_asset({"viseme_aa", "viseme_U", "viseme_PP"});
    Take take = take_with(
        {{"viseme_aa", [](double t) { return t < 1; }}, {"viseme_U", [](double t) { return t >= 1; }}});
    add_arkit_from_visemes(take);
    take.curves.erase(take.curves.begin(), take.curves.begin() + 2);
    const Channel channel = clip_of_take(asset, take, 0.1).clip.channels.at(0);
    CHECK(sample_channel(channel, 0.5)[0] > 0.7F);
    CHECK(sample_channel(channel, 1.5)[1] > 0.7F);
    CHECK(sample_channel(channel, 1.5)[0] < 0.1F);
}
