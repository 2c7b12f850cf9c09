#include <doctest/doctest.h>

#include <algorithm>

#include "base/core/json.hpp"
#include "base/geometry/ramp.hpp"
#include "model/generator/head.hpp"
#include "model/names/standard.hpp"
#include "morphkit/fix.hpp"
#include "support/faces.hpp"
#include "support/workspace.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("an anime and a muzzled head are sound, and their faults still show") {
    for (const sample::HeadParameters& style : {sample::anime_head, sample::muzzled_head}) {
        const Asset sound = sample::make_head(style);
        CHECK(faults_of(sound) == "");
        CHECK(validate(sound).skipped.empty());
        CHECK(fix(sound, {.is_unsafe = true}).repairs.empty());

        Asset rig = sound;
        scale_shape(rig, "jawOpen", 0.25F, "LowerTeeth");
        scale_shape(rig, "eyeBlinkRight", 0.6F);
        scale_shape(rig, "mouthUpperUpLeft", -1);
        CHECK(faults_of(rig) ==
              "eye/blink-gap eyeBlinkRight, shape/direction mouthUpperUpLeft, teeth/follow-jaw jawOpen");
    }
}

TEST_CASE("where the face is not sure, validate says so once and fix changes no motion") {
    Asset rig = head();
    remove_mesh(rig, "Head");
    rename_shapes(rig, {{"eyeBlinkLeft", "eyeBlinkRight"}, {"eyeBlinkRight", "eyeBlinkLeft"}});
    const ValidateOptions options{.profile = "few", .profiles = {{"few", {"eyeBlink*", "jawOpen"}}}};
    const Validation validation = validate(rig, options);
    CHECK(faults_of(validation) == "face/uncertain");
    CHECK(std::ranges::count(validation.skipped, "shape/side", &Skipped::rule) == 1);
    CHECK(fix(rig, {.validation = options, .is_unsafe = true}).asset == rig);
}

TEST_CASE("under the profile visemes, aa stands in for jawOpen") {
    Asset rig = fix(head(), {.adds_visemes = true}).asset;
    CHECK(faults_of(rig, {.profile = "visemes"}) == "");
    scale_shape(rig, "viseme_aa", 0, "LowerTeeth");
    CHECK(faults_of(rig, {.profile = "visemes"}) == "teeth/follow-jaw viseme_aa");
}

TEST_CASE("a direction that both sides share is style, and one side's is a fault") {
    Asset rig = head();
    const auto sideways = [](Vec3 at, Vec3 delta) {
        return Vec3{std::copysign(length(delta), at.x), -0.1F * length(delta), 0};
    };
    edit_shape(rig, "browOuterUpLeft", sideways);
    CHECK(finding_of(validate(rig), "shape/direction").severity == Severity::error);
    edit_shape(rig, "browOuterUpRight", sideways);
    CHECK(finding_of(validate(rig), "shape/direction").severity == Severity::warning);
}

TEST_CASE("a default weight that is only noise is zero") {
    Asset rig = head();
    for (Target& target : rig.meshes[0].targets) target.default_weight = 1e-30F;
    CHECK(faults_of(rig) == "");
}

TEST_CASE("each character and LOD is judged alone, named, and repaired") {
    Asset faulty = head();
    scale_shape(faulty, "jawOpen", 0, "LowerTeeth");
    CHECK(faults_of(with_second_head(head(), head(), 0.5F, "_b")) == "");
    const Asset pair = with_second_head(head(), faulty, 0.5F, "_b");
    CHECK(faults_of(pair) == "teeth/follow-jaw jawOpen");
    CHECK(finding_of(validate(pair), "teeth/follow-jaw").face == "Head_b");
    CHECK(faults_of(fix(pair, {.is_unsafe = true}).asset) == "");

    Asset coarse = sample::make_head({.resolution = 0.7});
    CHECK(faults_of(with_second_head(head(), coarse, 0, "_LOD1")) == "");
    scale_shape(coarse, "cheekPuff", 0.4F);
    CHECK(faults_of(with_second_head(head(), coarse, 0, "_LOD1")) == "lod/mismatch cheekPuff");
}

TEST_CASE("normals from a pose, and whole normals in place of deltas, are found") {
    const auto skin_of = [](Asset& rig) -> VertexSet& {
        return rig.meshes[mesh_index(rig, "Head")].vertex_sets[0];
    };
    Asset posed = head();
    const Shape& blink = skin_of(posed).shapes[0];
    for (std::size_t i = 0; i < blink.vertices.size(); ++i)
        skin_of(posed).normals[blink.vertices[i]] += blink.normals[i];
    CHECK(contains(finding_of(validate(posed), "normals/rest").message, "eyeBlinkLeft"));

    Asset whole = head();
    for (Shape& shape : skin_of(whole).shapes)
        for (std::size_t i = 0; i < shape.vertices.size(); ++i)
            shape.normals[i] += skin_of(whole).normals[shape.vertices[i]];
    CHECK(faults_of(whole) == "normals/not-deltas");
    CHECK(faults_of(fix(whole).asset) == "");
}

TEST_CASE("eyeballs that nothing turns are noted") {
    Asset rig = head();
    remove_shape(rig, "eyeLook*", "Eyes");
    CHECK(finding_of(validate(rig), "eye/still").severity == Severity::info);
}

TEST_CASE("lips that cross, and skin that folds, are found") {
    Asset crossed = head();
    add_to_shape(crossed, "mouthPressLeft", "mouthClose", 0.4F);
    CHECK(contains(faults_of(crossed), "mouth/crossing mouthPressLeft"));

    Asset folded = head();
    const Vec3 eye = validate(folded).landmarks.at("left_eye");
    // The skin just above the brow is pushed up past that above it.
    edit_shape(folded, "browOuterUpLeft", [&](Vec3 at, Vec3 delta) {
        const Vec3 arm = (at - eye - Vec3{0, 0.025F, 0}) / 0.012F;
        return delta + Vec3{0, at.z > 0.04F ? 0.03F * std::exp(-arm.x * arm.x / 2 - arm.y * arm.y) : 0, 0};
    });
    CHECK(contains(faults_of(folded), "shape/fold browOuterUpLeft"));
}

TEST_CASE("shapes that collide only together are found") {
    Asset rig = head();
    const Vec3 mouth = validate(rig).landmarks.at("mouth");
    for (const char* smile : {"mouthSmileLeft", "mouthSmileRight"})
        edit_shape(
            rig, smile,
            [&](Vec3 at, Vec3 delta) {
                return delta + Vec3{0, 0, -0.007F * ramp(length(at - mouth), 0.03F, 0.015F)};
            },
            "Head");
    CHECK(finding_of(validate(rig), "shape/combination").pose ==
          std::vector<std::string>{"mouthSmileLeft", "mouthSmileRight"});
    CHECK(!contains(faults_of(rig), "intersection"));
}

TEST_CASE("a slip is renamed only if the shape moves as that name should") {
    Asset rig = head();
    remove_shape(rig, "mouthFunnel");
    rename_shapes(rig, {{"browInnerUp", "mouthFunel"}});
    CHECK(fix(rig).asset == rig);
}

TEST_CASE("a repair that makes something worse is undone, and the others stay") {
    Asset rig = head();
    scale_shape(rig, "mouthFrownRight", 0.3F);
    // The stronger side is the faulty one here, so its mirror image would spread the fault.
    add_to_shape(rig, "mouthLeft", "mouthClose", 0.2F);
    scale_shape(rig, "mouthRight", 0.3F);
    const Fixed fixed = fix(rig, {.is_unsafe = true});
    INFO(faults_of(rig), " then ", faults_of(fixed.asset));
    REQUIRE(fixed.undone.size() == 1);
    CHECK(fixed.undone[0].shape == "mouthRight");
    CHECK(contains(fixed.undone[0].message, "through each other"));
    CHECK(contains(faults_of(fixed.asset), "shape/asymmetric mouthRight"));
    CHECK(!contains(faults_of(fixed.asset), "mouthFrownRight"));
}

TEST_CASE("a tree's clips are passed over, and missing textures, neutrals and baselines are named") {
    const Workspace work;
    work.write("m.obj", "mtllib m.mtl\nv 0 0 0\nv .2 0 0\nv 0 .2 .2\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n");
    work.write("m.mtl", "newmtl m\nmap_Kd skin.png\n");
    CHECK(work.run("validate m.obj --select texture --fail-on warning").status == 1);
    work.write("skin.png", "no picture");
    CHECK(contains(work.run("validate m.obj --select texture").out, "error texture/damaged"));

    work.must(
        "mkdir shapes && for name in head jawOpen eyeBlink_L eyeBlink_R; do cp m.obj shapes/$name.obj; done");
    CHECK(contains(work.run("validate shapes").err, "--neutral"));

    Asset clip = head();
    clip.meshes.clear();
    for (Node& node : clip.nodes) node.mesh = node.skin = none;
    clip.clips.push_back({"walk",
                          {{.node = 0,
                            .property = Property::translation,
                            .times = {0, 1},
                            .width = 3,
                            .values = {0, 0, 0, 1, 0, 0}}}});
    work.must("mkdir tree && cp head.glb tree");
    write_asset(clip, work / "tree/walk.glb");
    const Run tree = work.run("validate tree");
    CHECK(tree.status == 0);
    CHECK(contains(tree.out, "walk.glb: passed over"));
    CHECK(work.run("validate tree/walk.glb").status == 1);

    work.must("morphkit validate m.obj --write-baseline known.json");
    CHECK(contains(work.run("validate head.glb --baseline known.json").err, "baseline/unmatched"));
    CHECK(!contains(work.run("validate m.obj --baseline known.json").err, "baseline/unmatched"));
}
