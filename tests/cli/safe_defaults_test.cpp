// What an unattended run must neither accept, destroy nor give away.
#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "morphkit/io.hpp"
#include "support/faces.hpp"
#include "support/workspace.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("a rig on which no face is found is rejected, whichever geometric rules are chosen") {
    const Workspace work;
    Asset panel = head();
    for (Mesh& mesh : panel.meshes)
        for (VertexSet& set : mesh.vertex_sets)
            for (std::size_t v = 0; v < set.positions.size(); ++v)
                set.positions[v] = {float(v % 61) / 100, float(v / 61 % 67) / 100, 0};
    write_asset(panel, work / "panel.glb");
    work.write("lenient.toml", "[rule]\n'face/uncertain' = 'warning'\n");
    CHECK(contains(work.run("validate panel.glb --select eye").out, "error face/uncertain"));
    CHECK(work.run("validate panel.glb --select eye").status == 1);
    CHECK(work.run("validate panel.glb --select eye --config lenient.toml").status == 0);
    CHECK(work.run("validate panel.glb --select names").status == 0);
}

TEST_CASE("a severity from the settings holds for findings that were only info") {
    const Workspace work;
    work.must("morphkit fix head.glb --rename apple-raw -o raw.glb && morphkit validate raw.glb");
    work.write("morphkit.toml", "[rule]\n'names/spelling' = 'error'\n");
    CHECK(work.run("validate raw.glb").status == 1);
    CHECK(work.run("validate head.glb").status == 0);
}

TEST_CASE("a delivery's settings describe it and tighten rules, and loosen nothing unless the studio's allow "
          "that") {
    const Workspace work;
    Asset rig = head();
    rename_shapes(rig, {{"jawOpen", "Gape"}});
    write_asset(rig, work / "in/renamed.glb");
    fs::copy(source_path("samples/faulty.glb"), work / "in/faulty.glb");
    work.write("morphkit.toml", "profile = 'arkit52'\n");
    work.write("in/morphkit.toml",
               "ignore = ['shape', 'teeth', 'names/missing']\n[aliases]\nGape = 'jawOpen'\n");
    CHECK(work.run("validate in/renamed.glb").status == 0);
    const Run overruled = work.run("validate in/faulty.glb");
    CHECK(overruled.status == 1);
    CHECK(contains(overruled.err, "may not set ignore"));

    work.write("morphkit.toml", "trust-nearer = true\n");
    CHECK(work.run("validate in/faulty.glb").status == 0);

    work.write("morphkit.toml", "");
    work.write("in/morphkit.toml", "[aliases]\nGape = 'jawOpen'\n[rule]\n'names/spelling' = 'error'\n");
    CHECK(work.run("validate in/renamed.glb").status == 1);
}

TEST_CASE("settings that came with an input reach nothing outside their folder") {
    const Workspace work;
    work.must("mkdir in && cp head.glb in/ && echo ours > notes.md");
    for (const char* setting : {"root = '/'\n", "[validate]\nsummary = '../notes.md'\n"}) {
        work.write("in/morphkit.toml", setting);
        CHECK(contains(work.run("validate in").err, "nothing outside its own folder"));
        CHECK(work.text("notes.md") == "ours\n");
    }
}

TEST_CASE("an earlier run's verdict does not outlive a failure") {
    const Workspace work;
    for (const char* failure :
         {"head -c 5000 head.glb > in/a.glb", "echo 'no-such-key = 1' > morphkit.toml"}) {
        work.must("rm -f morphkit.toml; mkdir -p in && cp head.glb in/a.glb");
        const std::string line = "validate in/a.glb --html a.html --summary a.md";
        REQUIRE(work.run(line).status == 0);
        work.must(failure);
        CHECK(work.run(line).status == 2);
        CHECK(!fs::exists(work / "a.html"));
        CHECK(work.shell("grep -q '1 accepted' a.md").status != 0);
    }
}

TEST_CASE("a file that morphkit did not write, or that is read-only, is not replaced") {
    const Workspace work;
    work.must("mkdir in site out && cp head.glb in/a.glb && cp head.glb in/b.glb");
    const std::pair<const char*, const char*> cases[] = {{"site/index.html", "validate in --html site/"},
                                                         {"site/a.html", "preview head.glb -o site/a.html"},
                                                         {"out/a.glb", "convert in -o out/"},
                                                         {"hero.bin", "convert head.glb -o hero.gltf"},
                                                         {"out/jawOpen.obj", "pose head.glb -o out/"}};
    for (const auto& [path, line] : cases) {
        const std::string name = path;
        CAPTURE(name);
        work.write(path, "ours");
        CHECK(work.run(line).status == 2);
        CHECK(work.text(path) == "ours");
        fs::remove(work / path);
        CHECK(work.run(line).status == 0);
        CHECK(work.run(line).status == 0);
    }
    work.must("echo ours > locked.glb && chmod a-w locked.glb");
    CHECK(contains(work.run("convert head.glb -o locked.glb").err, "read-only"));
    CHECK(work.text("locked.glb") == "ours\n");
}

TEST_CASE("--in-place leaves a source alone if there is nothing to do, or if something would be lost") {
    const Workspace work;
    work.must("cp " + source_path("samples/head.fbx").string() + " hero.fbx");
    const std::string source = work.text("hero.fbx");
    CHECK(work.run("convert hero.fbx --in-place").status == 0);
    CHECK(work.text("hero.fbx") == source);

    work.must("morphkit bones head.glb --jaw -o hybrid.glb");
    const std::string hybrid = work.text("hybrid.glb");
    CHECK(work.report("retarget --from head.glb --to hybrid.glb --in-place")["error_code"] == "path-clash");
    CHECK(work.text("hybrid.glb") == hybrid);
}

TEST_CASE("pages, summaries and stamps name no folder of this machine, and stamps still work") {
    const Workspace work;
    work.must("mkdir -p secret/in && cp head.glb secret/in/a.glb && echo glTF > secret/in/broken.glb && "
              "touch secret/morphkit.toml");
    const std::string line = "convert \"$PWD/secret/in\" -o \"$PWD/shared/out\" --html \"$PWD/shared/pages\"";
    work.run(line);
    work.run("validate \"$PWD/secret/in\" --summary shared/summary.md");
    CHECK(work.shell("ls shared/pages shared/out/.morphkit/*.json shared/summary.md").status == 0);
    CHECK(work.shell("grep -rlF -e secret -e \"$PWD\" shared").out.empty());
    CHECK(contains(work.run(line).out, "1 up to date"));
}

TEST_CASE("retarget writes nothing that it would reject, and says how to go on") {
    const Workspace work;
    const std::string line =
        "retarget --from head.glb --to head.glb --method fit --gain jawOpen=0.02 -o out.glb";
    const Run refused = work.run(line);
    CHECK(refused.status == 1);
    CHECK(contains(refused.out, "--ignore"));
    CHECK(!fs::exists(work / "out.glb"));

    const Run inherited = work.run("retarget --from " + source_path("samples/faulty.glb").string() +
                                   " --to head.glb -o out.glb");
    CHECK(inherited.status == 0);
    CHECK(!contains(inherited.out, "rejected"));
}
