#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/skinning.hpp"
#include "model/vrm/avatar.hpp"
#include "morphkit/vrm.hpp"
#include "support/assets.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

/// Hips, spine, neck and head; then a side's thigh, shin, foot, toes, shoulder, arm, forearm and hand, with *
/// for L or R.
using FigureNames = std::array<std::string, 12>;
const FigureNames biped_names{"Bip01 Pelvis",     "Bip01 Spine",      "Bip01 Neck",      "Bip01 Head",
                              "Bip01 * Thigh",    "Bip01 * Calf",     "Bip01 * Foot",    "Bip01 * Toe0",
                              "Bip01 * Clavicle", "Bip01 * UpperArm", "Bip01 * Forearm", "Bip01 * Hand"};

/// An A-pose with a vertex at each joint, which the one shape lifts. As in Biped, the thighs hang on the
/// spine.
Asset figure_of(const FigureNames& names) {
    const std::array<Vec3d, 12> places{{{0, 1, 0},
                                        {0, 1.15, 0},
                                        {0, 1.5, 0},
                                        {0, 1.6, 0},
                                        {0.1, 0.95, 0},
                                        {0.1, 0.5, 0},
                                        {0.1, 0.08, 0},
                                        {0.1, 0, 0.1},
                                        {0.05, 1.45, 0},
                                        {0.2, 1.45, 0},
                                        {0.4, 1.25, 0},
                                        {0.6, 1.05, 0}}};
    const std::array<int, 12> above{none, 0, 1, 2, 1, 4, 5, 6, 2, 8, 9, 10};
    Asset asset{.scenes = {{"", {0, 20}}},
                .meshes = {{"Body", {{.influences = 4, .shapes = {{}}}}, {{}}, {{"jawOpen"}}}},
                .skins = {{}}};
    VertexSet& set = asset.meshes[0].vertex_sets[0];
    for (int node = 0; node < 20; ++node) {
        const int row = node < 12 ? node : node - 8,
                  parent = node < 12 || above[row] < 4 ? above[row] : above[row] + 8;
        const Vec3d place{places[row].x * (node < 12 ? 1 : -1), places[row].y, places[row].z};
        std::string name = names[row];
        std::ranges::replace(name, '*', node < 12 ? 'L' : 'R');
        asset.nodes.push_back(
            {name, {}, {place - (parent == none ? Vec3d{} : to_double(set.positions[parent]))}});
        if (parent != none) asset.nodes[parent].children.push_back(node);
        asset.skins[0].joints.push_back(node);
        asset.skins[0].inverse_binds.push_back(translation_matrix(-place));
        set.positions.push_back(to_float(place));
        set.joints.insert(set.joints.end(), {std::uint16_t(node), 0, 0, 0});
        set.weights.insert(set.weights.end(), {1, 0, 0, 0});
        set.shapes[0].vertices.push_back(node);
        set.shapes[0].positions.push_back({0, 0.01F, 0});
    }
    asset.meshes[0].primitives[0].indices = {0, 11, 19};
    asset.nodes.push_back({.name = "Body", .mesh = 0, .skin = 0});
    return asset;
}

constexpr int left_hand = 11;

Vec3 hand_in_clip(const Asset& asset, double seconds) {
    return posed_positions(asset, flatten(asset), pose_at(asset, asset.clips.back(), seconds),
                           Skinning::linear)[left_hand];
}

/// Node 0 has the targets m0 to m3, node 1 is the head, and node 2 the left eye.
Asset avatar_with(const std::string& presets, const std::string& look_at = "null") {
    Asset asset = test::grid_asset({"m0", "m1", "m2", "m3"});
    asset.nodes.insert(asset.nodes.end(), {{"skull", {2}}, {"ball"}});
    asset.kept =
        R"({"extensions":{"VRMC_vrm":{"humanoid":{"humanBones":{"head":{"node":1},"leftEye":{"node":2}}},"lookAt":)" +
        look_at + R"(,"expressions":{"preset":{)" + presets + "}}}}}";
    return asset;
}

std::string preset_on(const std::string& name, int target, const std::string& more = "") {
    return '"' + name + R"(":{"morphTargetBinds":[{"node":0,"weight":1,"index":)" + std::to_string(target) +
           "}]" + more + "}";
}

Take ramps_of(std::vector<Curve> curves) {
    return edited({"take", {0, 1}, std::move(curves)}, {});
}

Pose played_at(const Asset& avatar, const Take& take, double seconds) {
    const Asset played = animate(avatar, {take}, {.max_error_mm = 0}).asset;
    return pose_at(played, played.clips.back(), seconds);
}

Take through_vrma(const Asset& avatar, const Take& take) {
    const test::Scratch scratch;
    const Bytes file = vrm_animation(avatar, take).file;
    return read_takes(scratch.write("take.vrma", std::string(file.begin(), file.end()))).takes.at(0);
}

} // namespace

TEST_CASE("the humanoid is found under each maker's names, and under none") {
    for (const FigureNames& names : std::vector<FigureNames>{
             biped_names,
             {"pelvis", "spine_01", "neck_01", "head", "thigh_*", "calf_*", "foot_*", "ball_*", "clavicle_*",
              "upperarm_*", "lowerarm_*", "hand_*"},
             {"CC_Base_Hip", "CC_Base_Waist", "CC_Base_NeckTwist01", "CC_Base_Head", "CC_Base_*_Thigh",
              "CC_Base_*_Calf", "CC_Base_*_Foot", "CC_Base_*_ToeBase", "CC_Base_*_Clavicle",
              "CC_Base_*_Upperarm", "CC_Base_*_Forearm", "CC_Base_*_Hand"},
             {"DEF-spine", "DEF-spine.001", "DEF-spine.004", "DEF-spine.006", "DEF-thigh.*", "DEF-shin.*",
              "DEF-foot.*", "DEF-toe.*", "DEF-shoulder.*", "DEF-upper_arm.*", "DEF-forearm.*", "DEF-hand.*"},
             {}}) {
        CAPTURE(names[0]);
        const Humanoid found = find_humanoid(figure_of(names)).bones;
        int node = 0;
        for (const char* bone :
             {"hips", "spine", "neck", "head", "leftUpperLeg", "leftLowerLeg", "leftFoot", "leftToes",
              "leftShoulder", "leftUpperArm", "leftLowerArm", "leftHand", "rightUpperLeg"})
            CHECK_MESSAGE(node_of(found, bone) == node++, bone);
    }
    CHECK(!find_humanoid(figure_of(biped_names), {{"neck", ""}}).bones.contains("neck"));
    CHECK(test::contains(test::error_of([] {
                             find_humanoid(figure_of(biped_names), {{"head", "Bip01 Hed"}});
                         }),
                         "Bip01 Head"));
}

TEST_CASE("a VRM stands in a T-pose that faces +Z, with its shapes and its clips") {
    Asset asset = figure_of(biped_names);
    asset.clips.push_back(
        {"wave",
         {{10, Property::rotation, Interpolation::linear, {0, 1}, 4, {0, 0, 0, 1, 0, 0, 0.6F, 0.8F}}}});
    const Vec3 waved = hand_in_clip(asset, 1);
    test::place(asset, {.rotation = {0, 1, 0, 0}});
    CHECK(test::contains(test::error_of([&] { make_vrm(asset, {}); }), "author"));
    make_vrm(asset, {.authors = {"Studio"}});
    const FlatRig rig = flatten(asset);
    CHECK(length(rig.positions[left_hand] - Vec3{0.2F + 0.4F * std::sqrt(2.0F), 1.45F, 0}) < 1e-5);
    CHECK(length(rig.shapes[0].deltas.positions[left_hand] - Vec3{-1, 1, 0} * (0.01F / std::sqrt(2.0F))) <
          1e-6);
    CHECK(length(hand_in_clip(asset, 1) - waved) < 1e-4);
    CHECK(parents_of(asset)[4] == 0);
    const Json vrm = parse_kept(asset.kept)["extensions"]["VRMC_vrm"];
    CHECK(vrm["meta"]["avatarPermission"] == "onlyAuthor");
    CHECK(vrm["meta"]["allowRedistribution"] == false);
    CHECK(vrm["expressions"]["custom"].contains("JawOpen"));
    CHECK(vrm["expressions"]["preset"]["aa"]["morphTargetBinds"][0]["weight"] == 0.5);

    // The same motion, by way of a .vrma, on the figure in its A-pose.
    Take wave{"wave", {0, 1}, {}, asset.nodes, asset.clips[0].channels};
    for (Node& node : wave.skeleton) node.mesh = node.skin = none;
    CHECK(length(hand_in_clip(animate(figure_of(biped_names), {through_vrma(asset, wave)}).asset, 1) -
                 waved) < 1e-3);
}

TEST_CASE("teeth that a joint carries open under a VRM's JawOpen") {
    Asset asset = test::head();
    test::remove_shape(asset, "jawOpen", "LowerTeeth");
    test::add_joint(asset, "teeth", {0, 0.12F, 0.03F}, "LowerTeeth", [](Vec3) { return 1.0F; });
    // A body goes under the head, whose own top joint hangs on the figure's neck.
    const int first = static_cast<int>(asset.nodes.size());
    for (Node node : figure_of(biped_names).nodes) {
        for (int& child : node.children) child += first;
        if (node.name == "Bip01 Head") node.name = "unused";
        if (node.mesh == none) asset.nodes.push_back(node);
    }
    asset.nodes[first].transform.translation.y = -0.5;
    asset.nodes[first + 2].children.insert(asset.nodes[first + 2].children.end(),
                                           asset.scenes[0].roots.begin(), asset.scenes[0].roots.end());
    asset.scenes[0].roots = {first};
    make_vrm(asset, {.authors = {"Studio"}});
    const int teeth = test::mesh_index(asset, "LowerTeeth");
    const VrmAvatar avatar = vrm_avatar(asset).value_or(VrmAvatar{});
    REQUIRE(avatar.find("JawOpen") != nullptr);
    const std::vector<VrmBind>& binds = avatar.find("JawOpen")->binds;
    const auto bind = std::ranges::find(binds, teeth, &VrmBind::mesh);
    REQUIRE((bind != binds.end()));
    CHECK(largest_delta(asset.meshes[teeth].vertex_sets[0].shapes[bind->target]) > 0.015F);
}

TEST_CASE("a head alone is refused as a VRM, with the bones that it lacks") {
    Asset head = test::head();
    CHECK(test::contains(test::error_of([&] { make_vrm(head, {.authors = {"Studio"}}); }), "leftUpperLeg"));
}

TEST_CASE("expressions are binary, and override each other, as in apps") {
    const Asset avatar = avatar_with(preset_on("aa", 0, R"(,"isBinary":true)") + "," + preset_on("blink", 1) +
                                     "," + preset_on("happy", 2, R"(,"overrideBlink":"blend")") + "," +
                                     preset_on("sad", 3, R"(,"overrideMouth":"block")"));
    const Take take = ramps_of({{"aa", {0, 1}}, {"blink", {1, 1}}, {"happy", {0, 1}}});
    for (const Take& form : {take, through_vrma(avatar, take)}) {
        const std::vector<float> early = played_at(avatar, form, 0.25).weights[0];
        CHECK(early[0] == 0);
        CHECK(early[1] == doctest::Approx(0.75));
        CHECK(played_at(avatar, form, 0.55).weights[0][0] == 1);
    }
    CHECK(played_at(avatar, ramps_of({{"aa", {1, 1}}, {"sad", {0, 0.1F}}}), 0.1).weights[0][0] == 0);
    CHECK(
        played_at(avatar, ramps_of({{"eyeBlinkLeft", {0, 1}}, {"eyeBlinkRight", {0, 1}}}), 1).weights[0][1] ==
        1);
}

TEST_CASE("gaze goes through lookAt, and the head is the humanoid's") {
    const Take take =
        ramps_of({{"LeftEyeYaw", {0, 0.5F}}, {"RightEyeYaw", {0, 0.5F}}, {"HeadYaw", {0, 0.3F}}});
    const Asset by_presets = avatar_with(preset_on("lookLeft", 0) + "," + preset_on("lookRight", 1),
                                         R"({"type":"expression"})"),
                by_bones = avatar_with("", R"({"type":"bone"})");
    for (const Take& form : {take, through_vrma(by_presets, take)}) {
        const Pose pose = played_at(by_presets, form, 1);
        CHECK(pose.weights[0][0] == doctest::Approx(0.5 * degrees_per_radian / 90).epsilon(1e-3));
        CHECK(pose.weights[0][1] == 0);
        CHECK(pose.transforms[1].rotation.y == doctest::Approx(std::sin(0.15)));
        CHECK(played_at(by_bones, form, 1).transforms[2].rotation.y == doctest::Approx(std::sin(0.25 / 9)));
    }
}

TEST_CASE("an expression that only changes a texture goes into a .vrma") {
    const Asset avatar = avatar_with(R"("happy":{"textureTransformBinds":[{"material":0}]})");
    const Take take = ramps_of({{"happy", {0, 1}}});
    CHECK(through_vrma(avatar, take).curves.at(0).name == "happy");
    CHECK(test::contains(test::error_of([&] { animate(avatar, {take}); }), ".vrma"));
}
