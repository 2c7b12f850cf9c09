#include <doctest/doctest.h>

#include "face/face.hpp"
#include "morphkit/error.hpp"
#include "morphkit/retarget.hpp"
#include "support/faces.hpp"
#include "support/retargeting.hpp"

using namespace morphkit;

TEST_CASE("a head of many meshes is one face") {
    const std::vector<Face> faces = find_faces(test::head());
    REQUIRE(faces.size() == 1);
    CHECK(faces[0].name.empty());
    CHECK(faces[0].confidence.doubts.empty());
}

TEST_CASE("characters and LODs are told apart, with names or without") {
    for (const float shift_m : {0.0F, 0.4F})
        for (const char* suffix : {"_LOD1", ""}) {
            CAPTURE(shift_m);
            CAPTURE(suffix);
            const Asset both = test::with_second_head(test::head(), test::head(), shift_m, suffix);
            const std::vector<Face> faces = find_faces(both);
            REQUIRE(faces.size() == 2);
            CHECK(faces[1].lod_of == (shift_m == 0 ? 0 : none));
            for (const Face& face : faces) CHECK(face.rig.parts.size() == flatten(test::head()).parts.size());
            CHECK(faces[1].anatomy->frame.origin.x - faces[0].anatomy->frame.origin.x ==
                  doctest::Approx(shift_m).epsilon(0.001));
            CHECK(whole_asset_face(both).anatomy->frame.origin == faces[0].anatomy->frame.origin);
        }
}

TEST_CASE("an alias that leads to no standard shape is refused") {
    CHECK_THROWS_AS(find_faces(test::head(), {.aliases = {{"gape", "jawOpn"}}}), Error);
}

TEST_CASE("retarget leaves other characters as they were, and says so") {
    const Asset both = test::with_second_head(test::head(), test::head(), 0.5F, "_Twin");
    const Retargeted made = retarget(test::head(), both, {.only = {"jawOpen"}});
    REQUIRE(made.asset);
    for (std::size_t m = test::head().meshes.size(); m < both.meshes.size(); ++m)
        CHECK(made.asset->meshes[m] == both.meshes[m]);
    CHECK(made.notes.at(0).code == "retarget/other-faces");
}

TEST_CASE("retarget rigs every LOD alike") {
    const Asset fine = test::bare(sample::make_head(test::other_proportions(1.3))),
                coarse = test::bare(sample::make_head(test::other_proportions(0.7)));
    const Retargeted made = retarget(test::head(), test::with_second_head(fine, coarse, 0, "_LOD1"));
    REQUIRE_MESSAGE(made.asset, made.reason);
    const std::vector<Face> faces = find_faces(*made.asset);
    REQUIRE(faces.size() == 2);
    for (const char* name : {"jawOpen", "eyeBlinkLeft", "mouthSmileRight"})
        CHECK(faces[1].shapes[name].peak ==
              doctest::Approx(faces[0].shapes[name].peak).epsilon(0.1).scale(0));
    CHECK(test::faults_of(*made.asset) == "");
}
