#include <doctest/doctest.h>

#include <unistd.h>

#include "support/files.hpp"

using namespace morphkit::test;

namespace {

/// Runs a script in a folder that holds head.glb, and out/old.* with the text "old".
Run run_beside_head(const Scratch& scratch, const std::string& script) {
    fs::copy(source_path("samples/head.glb"), scratch / "head.glb", fs::copy_options::skip_existing);
    for (const char* name : {"out/old.glb", "out/old.png", "out/old.obj"}) scratch.write(name, "old");
    return run_shell(script, scratch.path());
}

void check_refusal(const Run& run, std::string_view cause) {
    CHECK(run.status == 2);
    CHECK_MESSAGE(contains(run.err, cause), run.err);
}

void check_outputs_untouched(const Scratch& scratch) {
    CHECK(run_shell("ls -A out; cat out/*", scratch.path()).out == "old.glb\nold.obj\nold.png\noldoldold");
}

const std::vector<std::string> writers{"convert head.glb -o out/old.glb", "fix head.glb -o out/old.glb",
                                       "pose head.glb -o out/old.obj",
                                       "preview head.glb --set jawOpen=1 -o out/old.png"};

} // namespace

TEST_CASE("a disk that fills up leaves the old file as it was") {
    const Scratch scratch;
    for (const std::string& command : writers) {
        check_refusal(run_beside_head(scratch, "ulimit -f 8; morphkit " + command), "cannot write the file");
        check_outputs_untouched(scratch);
    }
    check_refusal(run_beside_head(scratch, "morphkit validate head.glb > /dev/full"),
                  "standard output: no space");
}

TEST_CASE("a read-only folder is named") {
    const Scratch scratch;
    // Root may write anywhere until it gives that up.
    const std::string user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override " : "";
    for (const std::string& command : writers) {
        const Run run = run_beside_head(scratch, "chmod a-w out; " + user + "morphkit " + command +
                                                     "; s=$?; chmod u+w out; exit $s");
        check_refusal(run, "out/old.");
        CHECK(contains(run.err, "permission denied"));
        check_outputs_untouched(scratch);
    }
}

TEST_CASE("a closed pipe ends a command with a message, and its file is whole") {
    const Scratch scratch;
    check_refusal(
        run_beside_head(scratch,
                        "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-\nmorphkit convert head.glb -o new.glb >&4"),
        "standard output: broken pipe");
    CHECK(run_shell("morphkit diff head.glb new.glb --max-error 0.0001", scratch.path()).status == 0);
}

TEST_CASE("a loop of links is an error as a file, and is not followed in a tree") {
    const Scratch scratch;
    check_refusal(run_beside_head(scratch, "ln -s loop.glb loop.glb; morphkit validate loop.glb"),
                  "loop.glb: cannot read the file: too many levels");
    check_refusal(run_beside_head(scratch, "morphkit convert head.glb -o loop.glb/a.glb"), "loop.glb/a.glb");
    const Run run =
        run_beside_head(scratch, "mkdir in; cp head.glb in; ln -s . in/again; morphkit convert in -o tree");
    CHECK(contains(run.out, "1 rig: 1 written"));
}

TEST_CASE("paths may hold spaces and any letters") {
    const Scratch scratch;
    const Run run = run_beside_head(scratch, R"(set -e
        morphkit pose head.glb -o 'Zoë 顔/all shapes/'
        morphkit convert 'Zoë 顔/all shapes' -o 'my files/é #1%.gltf'
        morphkit compress 'my files' -o 'ウェブ 版' --effort fast
        morphkit validate 'ウェブ 版/é #1%.glb' --format json)");
    CHECK_MESSAGE(run.status == 0, run.err);
    CHECK(contains(run.out, "\"path\": \"ウェブ 版/é #1%.glb\""));
}

TEST_CASE("each limit refuses by its name, also under a memory cap, and can be raised") {
    const Scratch scratch;
    scratch.write("take.csv", "time,jawOpen\n0,0\n1,1\n2,0\n");
    const std::string animate = std::string(is_sanitized ? "" : "ulimit -v 1000000; ") +
                                "morphkit animate head.glb take.csv -o new.glb --limit ";
    for (const std::string name : {"file-size", "decoded-size", "vertices", "targets", "nesting", "frames"}) {
        check_refusal(run_beside_head(scratch, animate + name + "=2"), "--limit " + name + "=N");
        CHECK(!fs::exists(scratch / "new.glb"));
    }
    CHECK(run_beside_head(scratch, animate + "file-size=10GB,frames=3").status == 0);
    check_refusal(run_beside_head(scratch, animate + "points=2"), "vertices");
}

TEST_CASE("every command refuses a sample that is cut short") {
    const Scratch scratch;
    scratch.write("take.csv", "time,jawOpen\n0,0\n1,1\n");
    for (const std::string sample : {"head.glb", "head.fbx"}) {
        const std::string whole = read_text(source_path("samples/" + sample));
        for (const std::size_t size : {std::size_t{30}, whole.size() / 2, whole.size() - 200}) {
            scratch.write("cut/" + sample, whole.substr(0, size));
            for (const char* command :
                 {"convert $cut -o new.glb", "validate $cut", "fix $cut -o new.glb", "audit $cut",
                  "compress $cut -o new.glb", "preview $cut -o new.png", "pose $cut -o new.obj",
                  "diff head.glb $cut", "animate $cut take.csv -o new.glb"})
                check_refusal(run_beside_head(scratch, "cut=cut/" + sample + "; morphkit " + command),
                              "cut/" + sample + ": ");
        }
    }
    CHECK(run_shell("ls new.*", scratch.path()).out.empty());
}
