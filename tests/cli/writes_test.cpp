#include <doctest/doctest.h>

#include "base/core/files.hpp"
#include "base/core/json.hpp"
#include "io/images/png.hpp"
#include "support/workspace.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

void write_textured(const Workspace& work, const std::string& texture) {
    work.write("in/m.obj", "mtllib m.mtl\nv 0 0 0\nv .2 0 0\nv 0 .2 .2\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n");
    work.write("in/m.mtl", "newmtl m\nmap_Kd " + texture + "\n");
}

void write_pixel(const Workspace& work, const fs::path& name, std::uint8_t red) {
    work.write(name, as_text(encode_png({1, 1, {red, 0, 0, 255}})));
}

} // namespace

TEST_CASE("no output replaces an input or another output, however it is spelt") {
    const Workspace work;
    work.must(R"(morphkit convert head.glb -o hero.gltf && cp hero.gltf old.gltf && ln -s . here
        printf 'time,jawOpen\n0,0\n1,1\n' > take.csv && echo 'version = 1' > morphkit.toml
        morphkit validate head.glb --write-baseline base.json)");
    const std::string before = work.shell("sha1sum *.*; ls -A").out;
    for (const char* line :
         {"convert head.glb -o new/../head.glb", "pose head.glb --set jawOpen=1 -o here/head.glb",
          "pose old.gltf --set jawOpen=1 -o hero.gltf", "convert old.gltf -o hero.gltf --in-place",
          "compress hero.gltf --in-place",
          "retarget --from head.glb --to head.glb -o x.glb --write-landmarks ./x.glb",
          "retarget --from head.glb --to hero.gltf -o head.glb --in-place",
          "convert head.glb -o x.gltf --depfile x.bin", "convert head.glb -o x.glb --depfile morphkit.toml",
          "convert head.glb -o x.glb --validate --baseline base.json --depfile base.json",
          "animate head.glb take.csv -o take.csv --in-place", "validate head.glb --write-baseline head.glb",
          "validate head.glb --html x.html --write-baseline x.html"}) {
        CAPTURE(std::string(line));
        const Run run = work.run(std::string(line) + " --format json");
        CHECK(run.status == 2);
        CHECK(contains(run.out, "\"error_code\": \"path-clash\""));
        CHECK(work.shell("sha1sum *.*; ls -A").out == before);
    }
}

TEST_CASE("a .gltf and its buffer are replaced together or not at all") {
    const Workspace work;
    // The JSON is the larger file, so only it is past the quota.
    work.write("t.obj", "v 0 0 0\nv .2 0 0\nv 0 .2 .2\nf 1 2 3\n");
    work.must("morphkit convert t.obj -o m.gltf");
    Json root = Json::parse(work.text("m.gltf"));
    root["extras"]["padding"] = std::string(100'000, 'x');
    work.write("m.gltf", root.dump());
    const std::string before = work.shell("sha1sum *.*; ls -A").out;
    const Run run = work.shell("ulimit -f 20; morphkit compress m.gltf --in-place");
    CHECK(run.status == 2);
    CHECK(contains(run.err, "cannot write the file"));
    CHECK(work.shell("sha1sum *.*; ls -A").out == before);
}

TEST_CASE("--in-place puts each rig where it is, and can run again") {
    const Workspace work;
    fs::copy(source_path("samples/head.fbx"), work / "f.fbx");
    work.must("mkdir a b && cp head.glb a/1.glb && cp head.glb b/2.glb && mv f.fbx a && morphkit convert "
              "head.glb -o b/g.gltf");
    const std::string listing = "find a b -type f -not -path '*/.morphkit/*' | sort | tr '\\n' ' '";
    const std::string files = "a/1.glb a/f.fbx a/f.glb b/2.glb b/g.bin b/g.gltf ";
    CHECK(
        contains(work.run("compress a b --in-place --effort fast").out, "4 written, 0 up to date, 0 failed"));
    CHECK(work.shell(listing).out == files);
    CHECK(contains(work.text("b/g.gltf"), "meshopt"));
    CHECK(
        contains(work.run("compress a b --in-place --effort fast").out, "0 written, 4 up to date, 0 failed"));
    CHECK(work.run("convert 'b/*.glb' --in-place").status == 0);
    CHECK(work.shell(listing).out == files);
    CHECK(!contains(work.text("b/2.glb"), "meshopt"));

    // A .glb that is the user's own is never taken for the FBX's output.
    work.must("cp head.glb a/f.glb");
    CHECK(work.run("compress a --in-place").status == 2);
    CHECK(work.text("a/f.glb") == work.text("head.glb"));
}

TEST_CASE("an output is out of date when a file arrives where the reader looked") {
    const Workspace work;
    const auto is_skipped = [&] { return work.report("convert in -o out")["up_to_date"] == true; };
    write_textured(work, "a/b/c/skin.png");
    CHECK(!is_skipped());
    CHECK(is_skipped());
    write_pixel(work, "in/skin.png", 1);
    CHECK(!is_skipped());
    CHECK(is_skipped());
    const std::string with_fallback = work.text("out/m.glb");
    write_pixel(work, "in/a/b/c/skin.png", 2);
    CHECK(!is_skipped());
    CHECK(work.text("out/m.glb") != with_fallback);
}

TEST_CASE("an output is out of date when the hints change") {
    const Workspace work;
    work.must("mkdir in && mv head.glb in");
    const auto is_skipped = [&] { return work.report("bones in --eyes -o out")["up_to_date"] == true; };
    CHECK(!is_skipped());
    CHECK(is_skipped());
    for (const char* tables : {"[validate.aliases]\nOpen = 'jawOpen'\n", "[anatomy]\ntongue = 'Tongue'\n"}) {
        work.write("morphkit.toml", tables);
        CHECK(!is_skipped());
    }
}

TEST_CASE("Make reads a depfile whatever a texture is called") {
    for (const std::string name :
         {"a;b.png", "a|b.png", "it's.png", "R&D.png", "a*.png", "50%=x.png", "s p$a#ce.png"}) {
        CAPTURE(name);
        const Workspace work;
        write_textured(work, name);
        write_pixel(work, "in/" + name, 1);
        work.write(
            "Makefile",
            "out/m.glb: in/m.obj\n\tmorphkit convert in/m.obj -o $@ --depfile out/m.d\n-include out/m.d\n");
        work.must("make");
        CHECK(work.shell("make -q").status == 0);
        fs::last_write_time(work / "in" / name,
                            fs::last_write_time(work / "out/m.glb") + std::chrono::seconds(2));
        CHECK(work.shell("make -q").status == 1);
    }
}

TEST_CASE("what was not written is not called written") {
    const Workspace work;
    const Run small = work.run("compress head.glb -o out/ --max-size 1KB");
    CHECK(small.status == 1);
    CHECK(contains(small.out, "0 written, 0 up to date, 0 failed, 1 not written"));
    const Run avatar = work.run("retarget --from head.glb --to head.glb -o x.vrm");
    CHECK(avatar.status == 2);
    CHECK(contains(avatar.err, "no VRM"));
    CHECK(work.shell("ls").out == "head.glb\n");
}

TEST_CASE("a chain judges what it writes") {
    const Workspace work;
    CHECK(work.run("convert head.glb -o out.glb --validate --compress").status == 0);
    const Json report = work.report("convert head.glb -o out.glb --validate --compress --shapes speech");
    CHECK(report["accepted"] == false);
    CHECK(report["present_shapes"].get<std::size_t>() + report["removed_shapes"].size() == 52);

    work.must("morphkit fix head.glb --rename unreal -o unreal.glb");
    CHECK(
        work.report("convert unreal.glb -o out.glb --fix --compress --validate --fail-on warning")["repairs"]
            .size() == 52);
}

TEST_CASE("every command that unpacks a compressed rig says so, once") {
    const Workspace work;
    work.must("morphkit compress head.glb -o small.glb --effort fast; printf 'time,jawOpen\\n0,0\\n1,1\\n' > "
              "take.csv");
    for (const char* line :
         {"convert small.glb", "fix small.glb", "bones small.glb --jaw", "animate small.glb take.csv",
          "retarget --from head.glb --to small.glb", "pose small.glb --set jawOpen=1"})
        CHECK_MESSAGE(
            work.shell(std::string("morphkit ") + line + " -o out.glb 2>&1 | grep -c 'run compress last'")
                    .out == "1\n",
            line);
}

TEST_CASE("validate and audit give each file a process, a time limit and a shard") {
    const Workspace work;
    // Each takes far longer than a millisecond.
    work.must("mkdir in && cp head.glb in/a.glb && cp head.glb in/b.glb && cp head.glb in/c.glb");
    for (const std::string command : {"validate", "audit"}) {
        const Json late = Json::parse(work.run(command + " in --timeout 0.001 --format json").out)["files"];
        REQUIRE(late.size() == 3);
        CHECK(late[2]["error_code"] == "timeout");
        const Json share = Json::parse(work.run(command + " in --shard 2/3 --format json").out)["files"];
        REQUIRE(share.size() == 1);
        CHECK(share[0]["path"] == "in/b.glb");
    }
}
