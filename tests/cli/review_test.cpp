#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "io/images/decode.hpp"
#include "morphkit/io.hpp"
#include "support/faces.hpp"
#include "support/textures.hpp"
#include "support/workspace.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("validate writes Markdown, with a picture for each fault and names kept as text") {
    const Workspace work;
    work.write("a|<b>.glb", read_text(source_path("samples/faulty.glb")));
    const Run run =
        work.run("validate head.glb a*.glb --format markdown --pictures shots --summary summary.md");
    CHECK(run.status == 1);
    CHECK(run.out == work.text("summary.md"));
    CHECK(contains(run.out, "2 rigs: 1 accepted, 1 rejected, 0 failed"));
    CHECK(run.out.find(R"(### a\|\<b\>.glb)") < run.out.find("### head.glb"));
    CHECK(contains(run.out, "| error | `teeth/follow-jaw` | the lower teeth move 0.0 mm"));
    const Json findings = work.report("validate a*.glb --pictures shots")["findings"];
    for (const Json& finding : findings) {
        REQUIRE(finding.contains("picture") == (finding["rule"] != "names/missing"));
        if (finding.contains("picture"))
            CHECK(decode_image(read_file(work / finding["picture"].get<std::string>())).width > 400);
    }
    CHECK(findings.size() == 5);
}

TEST_CASE("diff reviews two trees, with their materials, textures and clips") {
    const Workspace work;
    work.write("one.csv", "time,jawOpen\n0,0\n1,1\n");
    work.write("two/one.csv", "time,jawOpen\n0,0\n1,0.5\n");
    work.must("mkdir a b && cp head.glb a/same.glb && cp head.glb a/gone.glb && cp head.glb b/new.glb && "
              "morphkit convert head.glb -o b/same.gltf && "
              "morphkit animate head.glb one.csv -o a/talk.glb && morphkit animate head.glb two/one.csv -o "
              "b/talk.glb");
    write_asset(textured_grid(colour_material, {painted(64, skin_tone)}), work / "a/card.glb");
    write_asset(
        textured_grid(R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})",
                      {painted(32, skin_tone)}),
        work / "b/card.glb");
    const Run run = work.run("diff a b -o pictures");
    CHECK(run.status == 0);
    CHECK(contains(run.out, "5 rigs: 1 same, 2 changed, 1 added, 1 removed, 0 failed"));
    CHECK(contains(run.out, R"(The material "skin": alphaMode the default became "BLEND".)"));
    CHECK(contains(run.out, R"(The texture "skin baseColorTexture": 64x64 became 32x32;)"));
    CHECK(contains(run.out, R"(The clip "one": jawOpen is 0.5 off at 1.00 s.)"));
    CHECK(work.shell("ls pictures").out == "card.glb.png\ntalk.glb.png\n");
    CHECK(work.run("diff a b --max-error 1").status == 1);
}
