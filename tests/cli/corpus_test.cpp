#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "pipeline/discovery.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

Json report_of(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--format", "json"});
    const test::Run run = test::run_morphkit(arguments);
    REQUIRE_MESSAGE(run.status != 2, run.err);
    return Json::parse(run.out)["files"][0];
}

} // namespace

TEST_CASE("every real rig is validated, audited, and compressed to within its budget" *
          doctest::test_suite("corpus")) {
    const test::Scratch scratch;
    std::vector<fs::path> rigs;
    for (const FoundRig& rig : find_rigs(std::vector{test::corpus_path("")}).rigs) rigs.push_back(rig.path);
    REQUIRE_FALSE(rigs.empty());
    for (const fs::path& rig : rigs) {
        // Reference frames are no rigs, and FBX 6 is refused.
        if ((rig.extension() == ".obj" && rig.parent_path().parent_path().filename() == "fbx") ||
            test::contains(rig.string(), "_6100_"))
            continue;
        CAPTURE(rig);
        CHECK(report_of({"validate", rig}).contains("findings"));
        CHECK(report_of({"audit", rig, "--quick"})["bytes"] > 0);
        const double budget_mm = report_of({"compress", rig, "-o", scratch / "out.glb"})["budget_mm"];
        CHECK(report_of({"diff", rig, scratch / "out.glb"})["max_mm"] <= budget_mm + 0.002);
    }
}

TEST_CASE("the GPU flags leave a whole body under a tenth of its morph memory" *
          doctest::test_suite("corpus")) {
    const test::Scratch scratch;
    const Json report =
        report_of({"compress", test::corpus_path("fbx/rocketbox/female.fbx"), "-o", scratch / "out.glb",
                   "--split-still", "--shapes", "arkit52", "--morph-normals", "none"});
    CHECK(10 * report["gpu_bytes"]["three"].get<double>() < report["input_gpu_bytes"]["three"].get<double>());
}
