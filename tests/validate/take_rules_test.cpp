#include <doctest/doctest.h>

#include <set>

#include "base/core/json.hpp"
#include "morphkit/io.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

std::set<std::string> rules_fired(const std::string& table, const Asset& rig = test::head()) {
    const test::Scratch scratch;
    write_asset(rig, scratch / "rig.glb");
    const test::Run run = test::run_morphkit({"validate", scratch / "rig.glb", "--select", "take", "--take",
                                              scratch.write("take.csv", table), "--format", "json"});
    REQUIRE_MESSAGE(run.status == 0, run.err);
    const Json report = Json::parse(run.out);
    std::set<std::string> rules;
    for (const Json& finding : report["files"][0]["findings"])
        rules.insert(finding["rule"].get<std::string>());
    return rules;
}

std::string speech(const std::string& shut) {
    return "time,jawOpen\n0,0.4\n0.1," + shut + "\n0.2,0.4\n0.6,0.4\n0.7," + shut +
           "\n0.8,0.4\n1.2,0.4\n1.3," + shut + "\n1.4,0.4\n";
}

} // namespace

TEST_CASE("each take rule fires on its fault, and none on a sound performance") {
    CHECK(rules_fired(speech("0")).empty());
    CHECK(rules_fired(speech("0.08")) == std::set<std::string>{"take/lip-closure"});
    CHECK(rules_fired("time,jawOpen,cheekPuff\n0,0,0\n1,0.5,0\n") == std::set<std::string>{"take/flat"});
    CHECK(rules_fired("time,jawOpen\n0,0\n1,1\n") == std::set<std::string>{"take/clipped"});
    CHECK(rules_fired("time,eyeBlinkLeft,eyeSquintLeft\n0,0,0\n1,0.5,0.2\n").empty());
}

TEST_CASE("lids and lips that sink in are found only in a take that goes far enough") {
    Asset rig = test::head();
    test::edit_shape(rig, "eyeBlinkLeft", [](Vec3, Vec3 delta) {
        return delta - Vec3{0, 0, 0.55F * length(delta)};
    });
    test::edit_shape(rig, "mouthShrugUpper", [](Vec3, Vec3 delta) { return Vec3{0, delta.y, -7 * delta.y}; });
    const std::string start = "time,eyeBlinkLeft,mouthShrugUpper\n0,0,0\n";
    CHECK(rules_fired(start + "1,0.05,0.05\n", rig).empty());
    CHECK(rules_fired(start + "1,0.95,0.05\n", rig) == std::set<std::string>{"take/eye-intersection"});
    CHECK(rules_fired(start + "1,0.05,0.95\n", rig) == std::set<std::string>{"take/mouth-intersection"});
}
