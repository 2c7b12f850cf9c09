#include <doctest/doctest.h>

#include "morphkit/diff.hpp"
#include "morphkit/io.hpp"
#include "morphkit/pose.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("what users stored with the first release still opens") {
    const Scratch scratch;
    fs::copy(source_path("tests/released"), scratch.path());
    fs::copy(source_path("samples/head.glb"), scratch.path());
    const auto status = [&](const std::string& line) {
        return run_shell("morphkit " + line, scratch.path()).status;
    };
    CHECK(status("validate faulty.glb") == 1);
    CHECK(status("validate faulty.glb --config settings.toml") == 0);
    CHECK(status("compress head.glb -o out.glb --config settings.toml") == 0);
    CHECK(status("validate faulty.glb --baseline baseline.json") == 0);
    CHECK(
        status("retarget --from head.glb --to head.glb --method fit --landmarks landmarks.json -o out.glb") ==
        0);

    const Asset original = read_asset(scratch / "head.glb").asset;
    REQUIRE(status("animate head.glb mapped.csv --map map.toml -o out.glb") == 0);
    const Asset posed = freeze(read_asset(scratch / "out.glb").asset, {.clip = "mapped", .seconds = 1});
    CHECK(diff(freeze(original, {}), posed).max_mm > 5);

    const PoseOptions open{.sliders = {{"jawOpen"}}};
    const Asset hybrid = read_asset(scratch / "hybrid.glb").asset;
    CHECK(diff(freeze(hybrid, {}), freeze(hybrid, open)).max_mm > 5);
    // It was made of that release's sample, whose jaw dropped the chin as far as today's does.
    CHECK(diff(freeze(hybrid, {}), freeze(hybrid, open)).max_mm ==
          doctest::Approx(diff(freeze(original, {}), freeze(original, open)).max_mm).epsilon(0.015));
}
