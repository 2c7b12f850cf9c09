#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "morphkit/io.hpp"
#include "support/faces.hpp"
#include "support/workspace.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("an alias works in every command") {
    const Workspace work;
    Asset rig = head();
    rename_shapes(rig, {{"jawOpen", "Gape"}});
    write_asset(rig, work / "rig.glb");
    // Of two shapes that fit alike, solve prefers the one that it knows.
    add_to_shape(rig, "Spare", "Gape");
    write_asset(rig, work / "twins.glb");
    work.write("take.csv", "time,jawOpen\n0,0\n1,1\n");
    work.must("morphkit animate head.glb take.csv -o talk.glb && morphkit pose talk.glb --clip take --fps 2 "
              "-o take.pc2");
    // Each prints jawOpen, or succeeds, only if it knows the alias.
    const std::vector<std::string> scripts{
        "morphkit validate rig.glb",
        "morphkit convert rig.glb --rename arkit -o out.glb && grep -q jawOpen out.glb",
        "morphkit fix rig.glb -o out.glb && grep -q jawOpen out.glb",
        "morphkit compress rig.glb --shapes jawOpen --effort fast -o out.glb && grep -q Gape out.glb",
        "morphkit audit rig.glb --quick --html page.html && ! grep -q names/missing page.html",
        ("morphkit retarget --from rig.glb --to head.glb --shapes jawOpen -o out.glb --format json | jq -e "
         "'.files[0].replaced == [\"jawOpen\"]'"),
        "morphkit animate rig.glb take.csv -o out.glb",
        "morphkit solve twins.glb take.pc2 -o out.csv && tail -n 1 out.csv | awk -F, '{ exit $NF > 0.1 }'",
        "morphkit bones rig.glb --jaw -o out.glb",
        "morphkit pose rig.glb --set jawOpen=1 -o out.obj",
        "morphkit preview rig.glb --set jawOpen=1 --size 32 -o out.png",
        ("morphkit compress head.glb --max-error 1 --effort fast -o rough.glb && morphkit diff rough.glb "
         "rig.glb | grep -q 'renamed jawOpen -> Gape'")};
    for (const std::string& script : scripts) CHECK_MESSAGE(work.shell(script).status != 0, script);
    work.write("morphkit.toml", "[aliases]\nGape = 'jawOpen'\n");
    for (const std::string& script : scripts) CHECK_MESSAGE(work.shell(script).status == 0, script);
}

TEST_CASE("a key of version 1 does what its flag now does, and its old flag is gone") {
    const Workspace work;
    work.write("take.csv", "time,jawOpen,eyeBlinkLeft\n0,0,0\n1,1,1\n");
    work.must("morphkit animate head.glb take.csv -o talk.glb && morphkit pose talk.glb --clip take --fps 2 "
              "-o take.pc2");
    const struct {
        std::string command, line, old_flag, old_value, new_flag;
    } cases[] = {
        {"compress", "head.glb --effort fast -o out.glb", "--keep", "eyes", "--shapes eyes"},
        {"compress", "head.glb --effort fast -o out.glb", "--drop-normals", "", "--morph-normals none"},
        {"retarget", "--from head.glb --to head.glb -o out.glb", "--only", "eyes", "--shapes eyes"},
        {"retarget", "--from head.glb --to head.glb -o out.glb", "--no-normals", "", "--morph-normals none"},
        {"animate", "head.glb take.csv -o out.glb", "--only", "eyes", "--shapes eyes"},
        {"audit", "head.glb --quick", "--max-file", "1KB", "--max-size 1KB"},
        {"pose", "head.glb --time 0.06 -o out.obj", "--face-cache", "take.pc2", "--cache take.pc2"}};
    for (const auto& entry : cases) {
        CAPTURE(entry.old_flag);
        const auto outcome = [&](const std::string& flags) {
            return work
                .shell("rm -f out.*; morphkit " + entry.command + " " + entry.line + " " + flags +
                       "; echo $?; cat out.* | sha1sum")
                .out;
        };
        const std::string key = entry.old_flag.substr(2) + " = " +
                                (entry.old_value.empty() ? "true" : "'" + entry.old_value + "'") + "\n";
        const std::string with_flag = outcome(entry.new_flag);
        CHECK(with_flag != outcome(""));
        for (const std::string& table : {std::string(), "[" + entry.command + "]\n"}) {
            work.write("old.toml", table + key);
            CHECK(outcome("--config old.toml") == with_flag);
        }
        CHECK(work.run(entry.command + " " + entry.line + " " + entry.old_flag).status == 2);
    }
}

TEST_CASE("in version 1, a top-level key does not spread to commands that gained its flag") {
    const Workspace work;
    work.write("morphkit.toml",
               "shapes = ['eyes']\nmax-size = '200KB'\nshard = '2/2'\n[compress]\nshard = '1/1'\n");
    CHECK(work.report("compress head.glb --effort fast -o out.glb")["removed_shapes"].empty());
    CHECK(work.report("validate head.glb")["accepted"] == true);
    work.write("morphkit.toml", "keep = ['eyes']\n");
    CHECK(work.report("compress head.glb --effort fast -o out.glb")["removed_shapes"].size() == 38);
    work.write("morphkit.toml", "version = 2\nshapes = ['eyes']\n");
    CHECK(work.report("compress head.glb --effort fast -o out.glb")["removed_shapes"].size() == 38);
    work.write("morphkit.toml", "[compress]\nshapes = ['eyes']\n");
    CHECK(work.report("convert head.glb --compress --effort fast -o out.glb")["removed_shapes"].size() == 38);
}

TEST_CASE("--exclude filters a tree") {
    const Workspace work;
    work.must("mkdir -p in/wip && for f in a b_old wip/c; do cp head.glb in/$f.glb; done");
    const Run run = work.run("convert in -o out --exclude '*_old,wip'");
    CHECK(run.err.empty());
    CHECK(work.shell("ls out").out == "a.glb\n");
    CHECK(
        Json::parse(work.run("validate 'in/**/*.glb' --exclude 'a.glb' --format json").out)["files"].size() ==
        2);
}

TEST_CASE("commands that write rigs make pages, and reports for CI") {
    const Workspace work;
    work.must("mkdir in && cp head.glb in/a.glb && cp head.glb in/b.glb && morphkit compress in -o out "
              "--effort fast --html pages");
    CHECK(work.shell("ls pages").out == "a.html\nb.html\nindex.html\n");
    CHECK(contains(work.text("pages/index.html"), "b.html"));
    work.must("morphkit retarget --from head.glb --to in/a.glb --in-place --html more");
    CHECK(work.shell("ls more").out == "a.html\nindex.html\n");

    CHECK(contains(work.run("compress head.glb -o x.glb --max-size 1KB --format junit").out, "<failure"));
    CHECK(!contains(work.run("compress head.glb -o x.glb --effort fast --format junit").out, "<failure"));
    CHECK(
        contains(work.run("diff head.glb x.glb --max-error 0.01 --format github").out, "::error file=x.glb"));
}

TEST_CASE("an error has a code in the JSON") {
    const Workspace work;
    work.write("broken.glb", "glTF");
    CHECK(work.report("validate absent.glb")["error_code"] == "read-failed");
    CHECK(work.report("validate broken.glb")["error_code"] == "invalid-input");
    CHECK(work.report("validate head.glb --limit vertices=3")["error_code"] == "limit-exceeded");
    CHECK(Json::parse(work.run("validate head.glb --fail-on x --format json").out)["error_code"] ==
          "invalid-options");
}
