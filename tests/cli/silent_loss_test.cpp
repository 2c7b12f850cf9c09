#include <doctest/doctest.h>

#include "support/files.hpp"

using namespace morphkit::test;

namespace {

/// A folder with the sample's files and take.csv.
class Workplace : public Scratch {
public:
    Workplace() {
        fs::copy(source_path("samples"), path());
        write("take.csv", "time,jawOpen\n0,0\n1,0.5\n");
    }

    /// Checks a script's exit code, and that it printed `words` to either stream.
    void expect(const std::string& script, int status, const std::string& words) const {
        const Run run = run_shell(script, path());
        CHECK_MESSAGE(run.status == status, script, "\n", run.err);
        CHECK_MESSAGE(contains(run.out + run.err, words), script, "\n", run.out, run.err);
    }
};

} // namespace

TEST_CASE("a gate that checks less than it seems to says so") {
    const Workplace here;
    here.write("delivery/morphkit.toml", "[rule]\n\"names/*\" = \"off\"\nshape = \"off\"\nteeth = \"off\"\n");
    here.write("own.toml", "");
    here.expect("cp faulty.glb delivery; morphkit validate delivery", 0, "rules ignored");
    here.expect("morphkit validate delivery --format json", 0, "delivery/morphkit.toml");
    here.expect("morphkit validate delivery --config own.toml", 1, "rejected");
    here.expect("morphkit validate head.glb --select take", 2, "--take");
    here.write("odd.csv", "time,a\n0,0\n1,1\n");
    here.expect("morphkit validate head.glb --take odd.csv", 2, "names a standard shape");
    here.write("own.toml", "write-baseline = 'known.json'\n");
    here.expect("morphkit validate faulty.glb --config own.toml", 2, "only on the command line");
}

TEST_CASE("a baseline keeps what it knows of rules that did not run") {
    Workplace().expect(R"(morphkit validate faulty.glb --write-baseline known.json -q
        morphkit validate faulty.glb --write-baseline known.json --select eye -q
        morphkit validate faulty.glb --baseline known.json)",
                       0, "5 in the baseline");
}

TEST_CASE("frames of an earlier run are not left among new ones") {
    const Workplace here;
    here.expect("morphkit animate head.glb take.csv -o talking.glb; morphkit pose talking.glb --clip take "
                "--fps 2 -o frames/",
                0, "3 poses");
    here.expect("morphkit pose talking.glb --clip take --fps 1 -o frames/", 2, "frame_0002.obj");
    here.expect("morphkit pose talking.glb --clip take --fps 3 -o frames/", 0, "4 poses");
    here.expect("morphkit pose talking.glb --clip take --time 9 -o late.obj", 2, "past the end");
    here.expect("morphkit diff talking.glb head.glb", 0, "The clip \"take\" was removed");
}

TEST_CASE("removed shapes and undone compression are mentioned") {
    const Workplace here;
    here.expect("morphkit compress head.glb --shapes eyes,brows -o small.glb", 0, "33 shapes");
    here.expect("morphkit retarget --from head.glb --to faulty.glb --shapes tongue -o new.glb --format json",
                1, "tongueOut");
    here.expect("morphkit convert small.glb -o plain.glb", 0, "run compress last");
    here.expect("morphkit convert plain.glb -o again.glb 2>&1 | grep -c compress", 1, "0");
}

TEST_CASE("an output is what its name says, and keeps the permissions of the file that it replaces") {
    const Workplace here;
    here.expect("morphkit convert head.glb -o head.vrm", 2, "no VRM");
    here.expect("morphkit convert head.glb -o new.glb --depfile ./new.glb", 2, "depfile");
    here.expect("chmod 640 head.glb; morphkit compress head.glb --in-place -q && stat -c %a head.glb", 0,
                "640");
}

TEST_CASE("a table of audits has a row for a missed budget and for an unreadable file") {
    const Workplace here;
    here.write("broken.glb", "glTF");
    const std::string audit = "morphkit audit head.glb broken.glb --quick --max-size 1KB --format csv";
    here.expect(audit, 2, ",budget/file");
    here.expect(audit, 2, "broken.glb,,,,,,,,,failed");
}

TEST_CASE("commands that write take globs too, and a mistyped word gets the nearest of its kind") {
    const Workplace here;
    here.expect("mkdir in && cp head.* faulty.glb in && morphkit convert 'in/*.glb' -o out", 0,
                "2 rigs: 2 written");
    here.expect("morphkit valdate head.glb", 2, "\"validate\"");
    here.expect("morphkit validate head.glb --ignore eey", 2, "\"eye\"");
    here.expect("morphkit compress head.glb --shapes arkit25 -o small.glb", 2, "\"arkit52\"");
}
