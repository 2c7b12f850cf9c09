#include <doctest/doctest.h>

#include "model/rig/face_shapes.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"
#include "support/retargeting.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_SUITE_BEGIN("corpus");

TEST_CASE("published heads take another maker's shapes soundly, and move much as their own makers had them") {
    const Asset donor = read_asset(corpus_path("glb/ready-player-me/male.glb")).asset;
    for (const std::string path :
         {"glb/metaperson/female.glb", "fbx/facecap/head.fbx", "fbx/rocketbox/female.fbx"}) {
        INFO(path);
        const Asset authored = read_asset(corpus_path(path)).asset,
                    made = retarget(donor, bare(authored)).asset.value();
        CHECK(faults_of(made) == "");
        const FaceShapes theirs = face_shapes(authored, flatten(authored)),
                         ours = face_shapes(made, flatten(made));
        for (const char* name : {"jawOpen", "eyeBlinkLeft", "mouthSmileRight"}) {
            const Shape &a = theirs[name].deltas, &b = ours[name].deltas;
            CHECK(dot(a, b) > 0.7 * std::sqrt(dot(a, a) * dot(b, b)));
        }
    }
}

TEST_CASE("a face is found on a whole body, among helper geometry") {
    const Retargeted result = retarget(head(), read_asset(corpus_path("obj/makehuman/base.obj")).asset);
    CHECK(faults_of(result.asset.value()) == "");
}

TEST_SUITE_END();
