#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "io/points.hpp"
#include "morphkit/io.hpp"
#include "support/assets.hpp"
#include "support/files.hpp"
#include "support/limbs.hpp"

using namespace morphkit;

namespace {

Json done_report(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--format", "json"});
    const test::Run run = test::run_morphkit(arguments);
    REQUIRE_MESSAGE(run.status == 0, run.err);
    return Json::parse(run.out)["files"][0];
}

float apart_mm(const fs::path& a, const fs::path& b) {
    const std::vector<Vec3> first = read_points(a), second = read_points(b);
    float worst = 0;
    for (std::size_t p = 0; p < first.size(); ++p)
        worst = std::max(worst, 1000 * length(first[p] - second.at(p)));
    return worst;
}

} // namespace

TEST_CASE("bones reports errors and bytes, and animate and pose drive what it makes") {
    const test::Scratch scratch;
    const fs::path rig = scratch / "grid.glb", hybrid = scratch / "hybrid.glb",
                   driven = scratch / "driven.glb";
    write_asset(test::grid_asset({"jawOpen", "cheekPuff"}, 30), rig);
    const Json report = done_report({"bones", rig, "--count", "2", "--correctives", "0.2", "-o", hybrid});
    CHECK(report["max_error_mm"] <= 0.2);
    CHECK(report["mean_error_mm"] > 0);
    CHECK(report["after"]["file_bytes"] == fs::file_size(hybrid));
    CHECK(report["after"]["morph_bytes"] < report["before"]["morph_bytes"]);

    const fs::path take = scratch.write("take.csv", "time,jawOpen\n0,0\n1,1\n");
    CHECK(done_report({"animate", hybrid, take, "-o", driven})["clips"][0]["max_error_mm"] < 0.2);
    done_report({"pose", rig, "--set", "jawOpen=1", "-o", scratch / "shape.obj"});
    done_report({"pose", driven, "--clip", "take", "--time", "1", "-o", scratch / "clip.obj"});
    done_report({"pose", hybrid, "--set", "jawOpen=1", "-o", scratch / "set.obj"});
    CHECK(apart_mm(scratch / "shape.obj", scratch / "clip.obj") < 0.21F);
    CHECK(apart_mm(scratch / "shape.obj", scratch / "set.obj") < 0.21F);
}

TEST_CASE("audit finds the volume that --volume restores, as pose --skinning shows") {
    const test::Scratch scratch;
    const fs::path rig = scratch / "tube.glb", mended = scratch / "mended.glb", still = scratch / "still.glb";
    write_asset(test::twisted_tube(120), rig);
    CHECK(done_report({"audit", rig, "--quick"})["volume_loss"][0]["joint"] == "Lower");
    done_report({"bones", rig, "--bake", "--volume", "Lower=Twist@1", "-o", mended});
    const auto posed = [&](const fs::path& input, const char* skinning, const fs::path& output) {
        done_report({"pose", input, "--clip", "Twist", "--time", "1", "--skinning", skinning, "-o", output});
        return output;
    };
    const fs::path dual = posed(rig, "dual-quaternion", scratch / "dual.obj");
    CHECK(apart_mm(dual, posed(rig, "linear", scratch / "linear.obj")) > 24);
    CHECK(apart_mm(dual, posed(mended, "linear", scratch / "mended.obj")) < 0.1F);
    done_report({"pose", posed(rig, "dual-quaternion", still), "-o", scratch / "folder"});
    CHECK(apart_mm(dual, scratch / "folder/neutral.obj") < 0.01F);
}

TEST_CASE("bones refuses flags that do not go together, and writes nothing") {
    const test::Scratch scratch;
    write_asset(test::twisted_tube(90), scratch / "tube.glb");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"--bake --count 4", "--bake makes shapes"},
        {"--turn a=b:x:1", "need --bake"},
        {"--bake --turn a=b", "SHAPE=JOINT:AXIS"},
        {"--influences 9", "from 1 to 8"},
        {"--count 0", "--count must be"},
        {"--count 4", "tube.glb: it has no shape"},
        {"--bake --pose a=Walk", "no clip \"Walk\""}};
    for (const auto& [flags, cause] : cases) {
        const test::Run run = test::run_shell("morphkit bones tube.glb -o out.glb " + flags, scratch.path());
        CHECK(run.status == 2);
        CHECK_MESSAGE(test::contains(run.err, cause), run.err);
    }
    CHECK_FALSE(fs::exists(scratch / "out.glb"));
}

TEST_CASE("a real rig's hybrid is within its error, lighter, and shuts its lids and lips" *
          doctest::test_suite("corpus")) {
    const test::Scratch scratch;
    const Json report = done_report({"bones", test::corpus_path("glb/metaperson/female.glb"), "--correctives",
                                     "0.5", "-o", scratch / "out.glb"});
    CHECK(report["max_error_mm"] <= 0.5);
    CHECK(report["after"]["morph_bytes"].get<double>() < report["before"]["morph_bytes"].get<double>() / 5);
    REQUIRE(report["gaps"].size() == 3);
    for (const Json& gap : report["gaps"]) CHECK(gap["after_mm"] < 0.5);
}
