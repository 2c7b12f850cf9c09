#include <doctest/doctest.h>

#include <set>

#include "core/json.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

std::set<std::string> rules_fired(const std::string& table) {
    const test::Scratch scratch;
    const test::Run run = test::run_morphkit({"validate", test::source_path("samples/head.glb"), "--take",
                                              scratch.write("take.csv", table), "--format", "json"});
    REQUIRE_MESSAGE(run.status == 0, run.err);
    const Json report = Json::parse(run.out);
    std::set<std::string> rules;
    for (const Json& finding : report["files"][0]["findings"])
        rules.insert(finding["rule"].get<std::string>());
    return rules;
}

std::string speech(const std::string& shut) {
    return "time,jawOpen\n0,0.4\n0.1," + shut + "\n0.2,0.4\n0.6,0.4\n0.7," + shut + "\n0.8,0.4\n";
}

} // namespace

TEST_CASE("each take rule fires on its fault, and none on a sound performance") {
    CHECK(rules_fired(speech("0")).empty());
    CHECK(rules_fired(speech("0.08")) == std::set<std::string>{"take/lip-closure"});
    CHECK(rules_fired("time,jawOpen,cheekPuff\n0,0,0\n1,0.5,0\n") == std::set<std::string>{"take/flat"});
    CHECK(rules_fired("time,jawOpen\n0,0\n1,1\n") == std::set<std::string>{"take/clipped"});
    CHECK(rules_fired("time,eyeBlinkLeft,eyeSquintLeft\n0,0,0\n1,0.5,0.2\n").empty());
    CHECK(rules_fired("time,eyeBlinkLeft,eyeLookDownLeft\n0,0,0\n1,1.6,0.9\n")
              .contains("take/eye-intersection"));
    CHECK(
        rules_fired("time,jawForward,mouthFunnel\n0,0,0\n1,0.9,-1.5\n").contains("take/mouth-intersection"));
}
