#include <doctest/doctest.h>

#include "model/rig/curves.hpp"
#include "support/assets.hpp"
#include "support/fbx.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

struct Converted {
    Run run;
    Asset asset;
};

/// A rig with two halves of browInnerUp, and a keyed tongue whose in-between lies 3 mm off the straight way.
Converted convert_with(const std::string& flags) {
    FbxText file;
    const int deformer = file.add("Deformer", "", "BlendShape", "", file.square(file.model("Head")));
    file.shape(file.channel(deformer, "browInnerUp_L"), "", "2", "0,0,1",
               FbxText::array("Normals", "0.5,0,0"));
    file.shape(file.channel(deformer, "browInnerUp_R"), "", "3", "0,0,1");
    const int tongue = file.channel(deformer, "TongueOut", 25, "50,100");
    file.shape(tongue, "half", "0", "0,0.003,0.01");
    file.shape(tongue, "out", "0", "0,0,0.02");
    file.animate(file.take("Take", 0, 1), tongue, "DeformPercent", "DeformPercent", {{0, 0}, {1, 100}});
    const Scratch scratch;
    scratch.write("a.fbx", file.binary());
    return {run_shell("morphkit convert a.fbx -o a.glb " + flags, scratch.path()),
            read_asset(scratch / "a.glb").asset};
}

} // namespace

TEST_CASE("--in-betweens drop restores the slider's curve and reports the error") {
    const auto [run, asset] = convert_with("--in-betweens drop --strict");
    CHECK(run.status == 1);
    CHECK(contains(run.err, "up to 3.00 mm"));
    REQUIRE(asset.meshes[0].targets.size() == 3);
    CHECK(asset.meshes[0].targets[2].default_weight == 0.25F);
    CHECK(sample_channel(asset.clips.at(0).channels.at(0), 0.3)[2] == doctest::Approx(0.3));
    CHECK(convert_with("--strict").run.status == 0);
}

TEST_CASE("--rename arkit respells shapes and sums halves, and curves follow") {
    const Asset asset = convert_with("--rename arkit").asset;
    CHECK(asset.meshes[0].targets ==
          std::vector<Target>{{"browInnerUp"}, {"tongueOut"}, {"tongueOut@50", 0.5F, 1, 0.5F}});
    CHECK(sample_channel(asset.clips.at(0).channels.at(0), 1) == std::vector<float>{0, 1, 0});
}

TEST_CASE("--morph-normals keeps, recomputes or removes normal deltas") {
    const auto normals = [](const std::string& mode) {
        return convert_with("--morph-normals " + mode).asset.meshes[0].vertex_sets[0].shapes[0].normals;
    };
    CHECK(normals("keep") == std::vector<Vec3>{{0.5F, 0, 0}});
    CHECK(normals("recompute").size() == 4);
    CHECK(normals("none").empty());
}

TEST_CASE("--compress gives what the compress command gives, and reads that command's settings") {
    const Scratch scratch;
    write_asset(grid_asset(), scratch / "in/a.glb");
    const std::string both = "morphkit convert in -o chained --compress && morphkit compress in -o direct && "
                             "cmp chained/a.glb direct/a.glb";
    CHECK(run_shell(both, scratch.path()).status == 0);
    CHECK(contains(read_text(scratch / "chained/a.glb"), "EXT_meshopt_compression"));
    scratch.write("morphkit.toml", "[compress]\ncodec = \"none\"\n");
    CHECK(run_shell(both, scratch.path()).status == 0);
    CHECK(!contains(read_text(scratch / "chained/a.glb"), "EXT_meshopt_compression"));
    CHECK(contains(run_shell("morphkit convert in -o plain --max-error 1", scratch.path()).err,
                   "no effect without --compress"));
}
