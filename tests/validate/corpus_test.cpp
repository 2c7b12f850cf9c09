#include <doctest/doctest.h>

#include "model/rig/write_back.hpp"
#include "morphkit/fix.hpp"
#include "morphkit/io.hpp"
#include "ops/validate/rule.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

const std::map<std::string, std::string> known_faults{
    {"fbx/facecap/head.fbx",
     "eye/intersection eyeLookOutLeft, eye/intersection eyeLookOutRight, shape/dead tongueOut"},
    {"fbx/ready-player-me/template.fbx", "part/follow cheekPuff"},
    {"fbx/rocketbox/female.fbx", "shape/asymmetric mouthFrownRight, shape/asymmetric mouthPressLeft"},
    {"fbx/rokoko/newton.FBX", ""},
    {"glb/metaperson/female.glb", "names/missing tongueOut"},
    {"glb/ready-player-me/male.glb", ""},
};

} // namespace

TEST_SUITE_BEGIN("corpus");

TEST_CASE("published rigs show their known faults and no others") {
    for (const auto& [path, faults] : known_faults)
        CHECK(faults_of(read_asset(corpus_path(path)).asset) == faults);
}

TEST_CASE("on published rigs, still teeth are found and put back near where their makers had them") {
    for (const auto& entry : known_faults) {
        INFO(entry.first);
        const Asset sound = read_asset(corpus_path(entry.first)).asset;
        const Inspection face = inspect(sound, {}).at(0);
        const FaceShape& open = face.shapes["jawOpen"];
        Shape undone{vertices_of(face.anatomy.value(), Tissue::lower_teeth)};
        for (const std::uint32_t v : undone.vertices) undone.positions.push_back(-delta_at(open.deltas, v));
        Asset rig = sound;
        add_world_deltas(rig, face.rig, "jawOpen", undone, open.sources);
        CHECK_MESSAGE(contains(faults_of(rig), "teeth/follow-jaw jawOpen"), faults_of(rig));

        const Asset fixed = fix(rig, {.is_unsafe = true}).asset;
        CHECK(!contains(faults_of(fixed), "jawOpen"));
        const SurfacePoint& incisor = face.anatomy->lower_incisors.at(0);
        const Vec3 authored = delta_at(open.deltas, incisor);
        CHECK(length(delta_at(inspect(fixed, {}).at(0).shapes["jawOpen"].deltas, incisor) - authored) <
              0.35F * length(authored));
    }
}

TEST_CASE("fix evens out Rocketbox and raises nothing new") {
    CHECK(faults_of(
              fix(read_asset(corpus_path("fbx/rocketbox/female.fbx")).asset, {.is_unsafe = true}).asset) ==
          "");
}

TEST_CASE("a socket's lining that follows a wide gaze is not taken for a sunken lid") {
    const Run run = run_morphkit({"validate", corpus_path("glb/ready-player-me/male.glb"), "--take",
                                  corpus_path("takes/range-of-motion/live-link-30hz.csv"), "--select",
                                  "take/eye-intersection", "--fail-on", "warning"});
    CHECK_MESSAGE(run.status == 0, run.out);
}

TEST_CASE("a published VRM keeps its binds sound") {
    CHECK(!contains(faults_of(read_asset(corpus_path("vrm/godette/godette.vrm")).asset), "vrm/bind"));
}

TEST_SUITE_END();
