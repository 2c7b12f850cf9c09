#include <doctest/doctest.h>

#include "base/geometry/ramp.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"
#include "support/retargeting.hpp"
#include "support/scans.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("a jawOpen that opens the throat is rejected") {
    Asset rig = head();
    edit_shape(rig, "jawOpen", [](Vec3 at, Vec3) {
        return Vec3{0, at.y < 0.025F && at.z > 0 ? -0.02F : 0, 0};
    });
    CHECK(finding_of(validate(rig), "jaw/outside-head").value.value() > 75);
}

TEST_CASE("a blink may turn the eyeball, but not drag it") {
    Asset turned = head(), dragged = head();
    add_to_shape(turned, "eyeBlinkLeft", "eyeLookUpLeft", 0.3F);
    CHECK(!contains(faults_of(turned), "eye/dragged"));
    add_to_shape(dragged, "eyeBlinkLeft", "eyeLookUpLeft", 0.01F);
    edit_shape(
        dragged, "eyeBlinkLeft",
        [](Vec3 at, Vec3) {
            return Vec3{0, at.x > 0 ? -0.007F : 0, 0};
        },
        "Eyes");
    CHECK(finding_of(validate(dragged), "eye/dragged").value.value() == doctest::Approx(7).epsilon(0.1));
}

TEST_CASE("a blink that folds a sealed eye is rejected") {
    Asset rig =
        retarget(head(), scanned(head(), 240),
                 {.only = {"brow*"}, .hints = {.landmarks = retarget(head(), bare(head())).landmarks}})
            .asset.value();
    add_to_shape(rig, "eyeBlinkLeft", "browDownLeft");
    const std::map<std::string, Vec3> places = validate(head()).landmarks;
    const FaceHints hints{.anatomy = {places.at("left_eye"), places.at("right_eye"), places.at("mouth")}};
    edit_shape(rig, "eyeBlinkLeft", [](Vec3 at, Vec3) {
        return Vec3{
            0, at.z > 0.05F ? -0.012F * ramp(std::hypot((at.x - 0.0315F) / 2, at.y - 0.176F), 0.007F, 0) : 0,
            0};
    });
    CHECK(finding_of(validate(rig, {.hints = hints}), "eye/crumple").shape == "eyeBlinkLeft");
}

TEST_CASE("a tongueOut that pulls a spike is rejected") {
    Asset rig = head();
    edit_shape(
        rig, "tongueOut", [](Vec3 at, Vec3 delta) { return delta * ramp(std::abs(at.x), 0.005F, 0); },
        "Tongue");
    CHECK_MESSAGE(contains(faults_of(rig), "spike tongueOut"), faults_of(rig));
}
