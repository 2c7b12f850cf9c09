#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "io/images/png.hpp"
#include "morphkit/io.hpp"
#include "support/assets.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

test::Run preview(const fs::path& rig, const fs::path& output, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"preview", rig.string(), "-o", output.string()});
    return test::run_morphkit(flags);
}

Json poses_of(const test::Run& run) {
    return parse_json(run.out)["files"][0]["poses"];
}

} // namespace

TEST_CASE("preview draws the neutral, every shape and the combinations, the same for any --jobs") {
    const test::Scratch scratch;
    const fs::path head = test::source_path("samples/head.glb");
    const test::Run run =
        preview(head, scratch / "one.png", {"--size", "48", "--jobs", "1", "--format", "json"});
    REQUIRE(run.status == 0);
    const Json poses = poses_of(run);
    CHECK(poses.size() == 55);
    CHECK(poses.front() == "neutral");
    CHECK(poses.back() == "both blinks");
    CHECK(decode_png(read_file(scratch / "one.png")).width > 8 * 48);
    REQUIRE(preview(head, scratch / "four.png", {"--size", "48", "--jobs", "4"}).status == 0);
    CHECK(read_file(scratch / "one.png") == read_file(scratch / "four.png"));
}

TEST_CASE("preview finds a shape by its own name or by its standard one") {
    const test::Scratch scratch;
    const fs::path rig = scratch / "rig.glb", output = scratch / "out.png";
    write_asset(test::grid_asset({"eyeBlink_L", "eyeBlink_R", "frown"}), rig);
    CHECK(poses_of(preview(rig, output, {"--shapes", "*Left,fr*", "--format", "json"})) ==
          Json::array({"neutral", "eyeBlink_L", "frown"}));
    const auto picture = [&](const std::string& sliders, const std::string& view) {
        REQUIRE(preview(rig, output, {"--set", sliders, "--size", "64", "--view", view}).status == 0);
        Bytes pixels = decode_png(read_file(output)).rgba;
        pixels.resize(4 * 64 * 64); // Without the label.
        return pixels;
    };
    CHECK(picture("eyeBlinkLeft=1", "front") == picture("eyeBlink_L=1", "front"));
    CHECK(picture("eyeBlinkLeft=1", "front") != picture("eyeBlinkLeft=0.2", "front"));
    CHECK(picture("eyeBlinkLeft=1", "front") != picture("eyeBlinkLeft=1", "side"));
}

TEST_CASE("preview refuses what it cannot draw, and writes nothing") {
    const test::Scratch scratch;
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"--set", "jawOpne=1"}, "the nearest is \"jawOpen\""},
        {{"--set", "jawOpen"}, "NAME=WEIGHT"},
        {{"--set", "jawOpen=wide"}, "not a number"},
        {{"--shapes", "ear*"}, "no shape matches"},
        {{"--size", "0"}, "--size"},
        {{"--size", "2048"}, "over the limit"}};
    for (const auto& [flags, cause] : cases) {
        const test::Run run = preview(test::source_path("samples/head.glb"), scratch / "out.png", flags);
        CHECK(run.status == 2);
        CHECK_MESSAGE(test::contains(run.err, cause), run.err);
        CHECK(!fs::exists(scratch / "out.png"));
    }
}

TEST_CASE("a sheet marks the shapes that have findings, and no others") {
    const test::Scratch scratch;
    const test::Run run =
        preview(test::source_path("samples/faulty.glb"), scratch / "out.png",
                {"--size", "32", "--heat", "--shapes", "eyeBlink*,noseSneer*", "--format", "json"});
    CHECK(parse_json(run.out)["files"][0]["marked"] == Json::array({"eyeBlinkLeft", "noseSneerRight"}));
}

TEST_CASE("a film strip runs from a clip's start to its end") {
    const test::Scratch scratch;
    Asset asset = test::grid_asset();
    asset.clips = {{"Talk", {{.node = 0, .times = {0, 2}, .width = 2, .values = {0, 0, 1, 0}}}}};
    write_asset(asset, scratch / "rig.glb");
    CHECK(poses_of(preview(scratch / "rig.glb", scratch / "out.png",
                           {"--clip", "Talk", "--frames", "3", "--format", "json"})) ==
          Json::array({"0.00 s", "1.00 s", "2.00 s"}));
}
