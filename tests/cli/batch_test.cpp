#include <algorithm>
#include <set>

#include <doctest/doctest.h>

#include "base/core/files.hpp"
#include "io/images/png.hpp"
#include "support/fbx.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

std::string rig(const std::string& name = "Head", const std::string& texture = "") {
    FbxText file;
    const int model = file.model(name);
    file.square(model);
    const int material = file.add("Material", "Skin", "", "", model);
    if (!texture.empty())
        file.add("Texture", "", "", "RelativeFilename: \"" + texture + "\"\n", material, "DiffuseColor");
    return file.binary();
}

std::string png(std::uint8_t red) {
    return std::string(as_text(encode_png({1, 1, {red, 0, 0, 255}})));
}

/// All files under a folder but the stamps.
std::set<std::string> files_in(const fs::path& folder) {
    std::set<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(folder))
        if (entry.is_regular_file() && entry.path().parent_path().filename() != ".morphkit")
            names.insert(entry.path().lexically_relative(folder).string());
    return names;
}

/// The code block under a heading of the manual.
std::string recipe(const std::string& heading) {
    const std::string page = read_text(source_path("docs/batches.md"));
    const std::size_t first = page.find('\n', page.find("```", page.find("### " + heading))) + 1;
    return page.substr(first, page.find("```", first) - first);
}

std::string convert_tree(const Scratch& scratch, const std::string& flags = "") {
    return run_shell("morphkit convert deliveries -o out " + flags, scratch.path()).out;
}

} // namespace

TEST_CASE("a tree is mirrored, and a corrupt file in the middle fails alone") {
    const Scratch scratch;
    for (const char* name :
         {"a.fbx", "deep/er/z.v2.FBX", ".hidden/x.fbx", "tool/samples/x.fbx", "tool/.morphkit-ignore"})
        scratch.write(fs::path("deliveries") / name, rig());
    scratch.write("deliveries/b.fbx", rig().substr(0, 500));
    scratch.write("deliveries/shader.sc", "void main() {}");
    scratch.write("deliveries/scene.usdc", "PXR-USDC");
    for (const char* name : {"neutral.obj", "smile.obj"})
        scratch.write(fs::path("deliveries/face.v1") / name, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const Run run = run_shell("morphkit convert deliveries/ -o deliveries/out", scratch.path());
    CHECK(run.status == 2);
    CHECK(contains(run.err, "deliveries/b.fbx: the FBX file is cut short"));
    CHECK(contains(run.err, "scene.usdc: passed over"));
    CHECK(contains(run.out, "4 rigs: 3 written, 0 up to date, 1 failed"));
    CHECK(files_in(scratch / "deliveries/out") ==
          std::set<std::string>{"a.glb", "deep/er/z.v2.glb", "face.v1.glb"});
    CHECK(contains(run_shell("morphkit convert deliveries -o deliveries/out", scratch.path()).out,
                   "4 rigs: 0 written, 3 up to date, 1 failed"));
}

TEST_CASE("two inputs with one output stop the run before any work") {
    const Scratch scratch;
    for (const char* name : {"a.fbx", "hero.fbx", "hero.obj"})
        scratch.write(fs::path("deliveries") / name, rig());
    const Run run = run_shell("morphkit convert deliveries -o out", scratch.path());
    CHECK(run.status == 2);
    CHECK(contains(run.err,
                   "deliveries/hero.fbx and deliveries/hero.obj would both be written to out/hero.glb"));
    CHECK(!fs::exists(scratch / "out"));
}

TEST_CASE("a file is done again only when something that it was made from has changed") {
    const Scratch scratch;
    scratch.write("deliveries/a.fbx", rig("Head", "skin.png"));
    scratch.write("deliveries/b.fbx", rig());
    const auto writes = [&](int count, const std::string& flags = "") {
        return contains(convert_tree(scratch, flags), std::to_string(count) + " written");
    };
    CHECK(writes(2));
    scratch.write("deliveries/b.fbx", rig()); // A new time, but the same content.
    CHECK(writes(0, "--jobs 1 --timeout 99"));
    scratch.write("deliveries/b.fbx", rig("Face"));
    CHECK(writes(1));
    for (const int red : {1, 2}) {
        scratch.write("deliveries/skin.png", png(red));
        CHECK(writes(1));
    }
    fs::resize_file(scratch / "out/b.glb", fs::file_size(scratch / "out/b.glb") - 8);
    CHECK(writes(1));
    CHECK(writes(2, "--force"));
    CHECK(writes(2, "--morph-normals none"));
    scratch.write("deliveries/morphkit.toml", "[convert]\nmorph-normals = \"none\"\n");
    CHECK(writes(0));
    for (const auto& stamp : fs::directory_iterator(scratch / "out/.morphkit"))
        scratch.write(stamp.path(), "{\"version\": [");
    CHECK(writes(2));
}

TEST_CASE("a skipped file keeps its findings") {
    const Scratch scratch;
    FbxText file;
    file.square(file.model("Head"));
    file.add("Constraint", "aim", "Aim", "", 0);
    scratch.write("deliveries/a.fbx", file.text());
    CHECK(run_shell("morphkit convert deliveries -o out", scratch.path()).status == 0);
    for (const char* summary : {"1 written", "1 up to date"}) {
        const Run run = run_shell("morphkit convert deliveries -o out --strict", scratch.path());
        CHECK(run.status == 1);
        CHECK(contains(run.out, "fbx/constraint"));
        CHECK(contains(run.out, summary));
    }
}

TEST_CASE("after a kill there are only whole outputs, and the next run does the rest") {
    const Scratch scratch;
    for (int i = 100; i < 200; ++i) scratch.write("deliveries/" + std::to_string(i) + ".fbx", rig());
    // Nobody reads the run's remarks, so it stalls once their pipe is full: it cannot finish before the kill.
    FbxText talkative;
    const int model = talkative.model("Head");
    talkative.square(model);
    for (int take = 0; take < 2000; ++take) talkative.take("Empty", 0, 1);
    scratch.write("deliveries/150.fbx", talkative.text());
    run_shell("mkfifo remarks; exec 3<>remarks\n"
              "morphkit convert deliveries -o out --jobs 2 2>remarks & run=$!\n"
              "for try in $(seq 6000); do [ -e out/150.glb ] && break; sleep 0.005; done\n"
              "kill -KILL $run; wait $run",
              scratch.path());
    const std::set<std::string> written = files_in(scratch / "out");
    REQUIRE(written.contains("150.glb"));
    CHECK(written.size() < 100);
    for (const std::string& name : written)
        CHECK(read_asset(scratch / "out" / name).asset.meshes.size() == 1);

    const std::string summary = convert_tree(scratch);
    CHECK(!contains(summary, "100.glb"));
    CHECK(contains(summary, "0 failed"));
    CHECK(files_in(scratch / "out").size() == 100);
}

TEST_CASE("a file over the memory limit fails alone" * doctest::skip(is_sanitized)) {
    const Scratch scratch;
    scratch.write("deliveries/small.fbx", rig());
    fs::resize_file(scratch.write("deliveries/huge.fbx", rig()), 60'000'000);
    const Run run = run_shell("morphkit convert deliveries -o out --max-memory 40MB", scratch.path());
    CHECK(contains(run.err, "huge.fbx: it needs more than the limit of 40.0 MB"));
    CHECK(files_in(scratch / "out") == std::set<std::string>{"small.glb"});
}

TEST_CASE("the manual's GNU parallel recipe gives the report and the files of one whole run") {
    const Scratch scratch;
    for (const char* name : {"a", "a/b", "a-b", "c", "d", "e"})
        scratch.write(std::string("deliveries/") + name + ".fbx", rig(name));
    const Run run = run_shell(
        "set -e\n" + recipe("GNU parallel") +
            "mv out sharded\nmorphkit convert deliveries -o out --format json > whole.json\ndiff -r out "
            "sharded\n"
            "jq -e --slurpfile whole whole.json '. == $whole[0] and (.files | length) == 6' report.json",
        scratch.path());
    CHECK_MESSAGE(run.status == 0, run.out, run.err);
    CHECK(contains(run_shell("morphkit convert deliveries -o out --shard 0/4", scratch.path()).err,
                   "from 1 to N"));
}

TEST_CASE("the manual's Ninja and Make recipes rebuild when a texture changes, and only then") {
    for (const auto& [heading, file, tool] :
         {std::tuple{"Ninja", "build.ninja", "ninja"}, {"Make", "Makefile", "make"}}) {
        const Scratch scratch;
        scratch.write(file, recipe(heading));
        const fs::path model = scratch.write("deliveries/hero.fbx", rig("Head", "my $kin #1.png"));
        const fs::path texture = scratch.write("deliveries/my $kin #1.png", png(1));
        const auto converts = [&, tool = tool] {
            const Run run = run_shell(tool, scratch.path());
            CHECK_MESSAGE(run.status == 0, run.out, run.err);
            return contains(run.out, "morphkit convert");
        };
        CHECK(converts());
        CHECK(!converts());
        fs::last_write_time(texture, fs::file_time_type::clock::now() + std::chrono::seconds(5));
        CHECK(converts());
        fs::remove(texture);
        CHECK(converts());
    }
}
