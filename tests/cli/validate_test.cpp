#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "morphkit/io.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

/// A folder with sound.glb and rigs/faulty.glb.
struct DeliveredFolder : Scratch {
    DeliveredFolder() {
        write("sound.glb", read_text(source_path("samples/head.glb")));
        write("rigs/faulty.glb", read_text(source_path("samples/faulty.glb")));
    }
    Run run(const std::string& arguments) const { return run_shell("morphkit " + arguments, path()); }
    Json files(const std::string& arguments) const {
        return parse_json(run(arguments + " --format json").out)["files"];
    }
};

std::string faults_in(const Json& file) {
    std::string faults;
    for (const Json& finding : file["findings"])
        if (finding["severity"] != "info") faults += finding["rule"].get<std::string>() + " ";
    return faults;
}

} // namespace

TEST_CASE("validate accepts the sample, and finds the five faults of its faulty copy") {
    const DeliveredFolder delivery;
    const Run sound = delivery.run("validate sound.glb");
    CHECK(sound.status == 0);
    CHECK(contains(sound.out, "accepted: 52 of 52 shapes"));
    CHECK(contains(sound.out, "lower teeth 4, tongue 5"));
    CHECK(
        run_morphkit({"validate", source_path("samples/head.fbx").string(), "--fail-on", "warning"}).status ==
        0);
    CHECK(contains(delivery.run("validate sound.glb --verbose").out, "eye distance: 6"));

    CHECK(delivery.run("validate rigs").status == 1);
    const Json file = delivery.files("validate rigs")[0];
    CHECK(faults_in(file) == "names/missing shape/dead teeth/follow-jaw names/spelling eye/blink-gap ");
    CHECK(file["findings"][2]["part"] == "LowerTeeth");
    CHECK(file["findings"][4]["unit"] == "mm");
    CHECK(file["findings"][4]["place"].size() == 3);
    CHECK(file["skipped"].is_array());
}

TEST_CASE("rules are chosen by id or family, and the threshold by --fail-on") {
    const DeliveredFolder delivery;
    CHECK(faults_in(delivery.files("validate rigs --select eye,shape/dead")[0]) ==
          "shape/dead eye/blink-gap ");
    CHECK(delivery.run("validate rigs --ignore names,shape,teeth").status == 0);
    CHECK(delivery.run("validate rigs --ignore names,shape,teeth --fail-on warning").status == 1);
    const Run unknown = delivery.run("validate rigs --ignore eye/blinkgap");
    CHECK(unknown.status == 2);
    CHECK(contains(unknown.err, "\"eye/blink-gap\""));
}

TEST_CASE("files, folders and globs run together, the same for any --jobs, and the worst code wins") {
    const DeliveredFolder delivery;
    delivery.write("rigs/deep/broken.glb", "glTF");
    const Run one = delivery.run("validate '**/*.glb' rigs --jobs 1");
    CHECK(one.status == 2);
    CHECK(contains(one.out, "3 rigs: 1 accepted, 1 rejected, 1 failed"));
    CHECK(delivery.run("validate '**/*.glb' --jobs 1 --format json").out ==
          delivery.run("validate '**/*.glb' --jobs 4 --format json").out);
    CHECK(delivery.files("validate '*/f*.glb'").size() == 1);
    CHECK(contains(delivery.run("validate '*.fbx'").err, "nothing matches"));
}

TEST_CASE("morphkit.toml sets profiles, aliases, severities and limits for the rigs beside it") {
    const DeliveredFolder delivery;
    delivery.write("rigs/morphkit.toml", R"(profile = "ours"
[profiles]
ours = ["arkit52", "!cheekPuff"]
[aliases]
mouthPuker = "mouthPucker"
[rule]
"shape/dead" = "off"
"teeth/follow-jaw" = "warning"
"eye/blink-gap" = { limit = 3.5 }
)");
    const Json files = delivery.files("validate sound.glb rigs");
    CHECK(files[0]["required_shapes"] == 52);
    CHECK(files[1]["accepted"] == true);
    CHECK(faults_in(files[1]) == "teeth/follow-jaw ");
    for (const auto& [config, hint] : {std::pair{"[rule]\n'shape/ded' = 'off'", "\"shape/dead\""},
                                       {"[rule.'shape/dead']\nlimt = 1", "\"limit\""},
                                       {"[rule.'shape/side']\nlimit = 1", "no limit"},
                                       {"[anatomy]\ntounge = 'T'", "\"tongue\""}}) {
        delivery.write("rigs/morphkit.toml", config);
        const Run run = delivery.run("validate rigs");
        CHECK(run.status == 2);
        CHECK(contains(run.err, hint));
    }
}

TEST_CASE("a baseline passes known findings, and fails worse and new ones") {
    const DeliveredFolder delivery;
    const auto deliver = [&](float blink, float brow) {
        Asset rig = head();
        scale_shape(rig, "eyeBlinkLeft", blink);
        scale_shape(rig, "browInnerUp", brow);
        scale_shape(rig, "cheekPuff", 0);
        write_asset(rig, delivery / "rigs/faulty.glb");
    };
    const auto status = [&] {
        return run_shell("morphkit validate faulty.glb --fail-on warning --baseline ../known.json",
                         delivery / "rigs")
            .status;
    };
    deliver(0.7F, 1);
    CHECK(status() == 2);
    CHECK(delivery.run("validate rigs --write-baseline known.json").status == 0);
    CHECK(delivery.run("validate sound.glb --write-baseline known.json").status == 0);
    CHECK(status() == 0);
    deliver(0.75F, 1);
    CHECK(status() == 0);
    deliver(0.6F, 1);
    CHECK(status() == 1);
    deliver(0.7F, 0);
    CHECK(status() == 1);
    delivery.write("known.json", R"({"version": 2, "rigs": {}})");
    CHECK(contains(delivery.run("validate rigs --baseline known.json").err, "version 2"));
}

TEST_CASE("the CI formats escape what they must, and carry failures to read") {
    const DeliveredFolder delivery;
    fs::rename(delivery / "rigs/faulty.glb", delivery / "rigs/a,b & <c>%.glb");
    delivery.write("rigs/broken.glb", "glTF");

    const std::string github = delivery.run("validate rigs --format github").out;
    CHECK(contains(
        github,
        "::error file=rigs/a%2Cb & <c>%25.glb,title=shape/dead::noseSneerRight moves nothing%0ASculpt"));
    CHECK(contains(github, "::error file=rigs/broken.glb,"));

    const std::string junit = delivery.run("validate rigs --format junit").out;
    CHECK(contains(junit,
                   R"(<testsuite name="rigs/a,b &amp; &lt;c&gt;%.glb" tests="48" failures="3" errors="0")"));
    CHECK(contains(junit, R"(tests="1" failures="0" errors="1")"));
    CHECK(contains(delivery.run("validate rigs --format junit --fail-on warning").out, R"(failures="5")"));

    const Json sarif = parse_json(delivery.run("validate rigs --format sarif").out)["runs"][0];
    CHECK(sarif["results"].size() == 5);
    CHECK(sarif["results"][4]["level"] == "warning");
    CHECK(sarif["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] ==
          "rigs/a%2Cb%20%26%20%3Cc%3E%25.glb");
    CHECK(sarif["invocations"][0]["executionSuccessful"] == false);
}

TEST_CASE("fix writes a new file, lists its repairs, and exits with the verdict on the result") {
    const DeliveredFolder delivery;
    const Run safe = delivery.run("fix rigs/faulty.glb -o safe.glb");
    CHECK(safe.status == 1);
    CHECK(contains(safe.out, "1 repair\n  names/spelling: renamed \"mouthPuker\" to mouthPucker"));
    CHECK(delivery.files("fix rigs/faulty.glb -o fixed.glb --unsafe")[0]["repairs"].size() == 4);
    CHECK(faults_in(delivery.files("validate fixed.glb")[0]) == "names/missing ");
    CHECK(delivery.run("fix sound.glb -o sound.glb").status == 2);

    delivery.write("morphkit.toml", "[viseme-recipe]\nPP = { mouthPucker = 1 }\n");
    CHECK(delivery.run("fix sound.glb -o speech.glb --visemes").status == 0);
    CHECK(delivery.run("validate speech.glb --profile visemes").status == 0);
}

TEST_CASE("rules lists and explains, and docs/rules.md is what it writes") {
    CHECK(contains(run_morphkit({"rules"}).out, "teeth/follow-jaw"));
    CHECK(contains(run_morphkit({"rules", "mouth/close"}).out, "Remedy:"));
    CHECK(run_morphkit({"rules", "mouth/clse"}).status == 2);
    CHECK(run_morphkit({"rules", "--format", "markdown"}).out == read_text(source_path("docs/rules.md")));
}
