#include <doctest/doctest.h>

#include <cstring>

#include "base/core/files.hpp"
#include "base/core/json.hpp"
#include "io/images/png.hpp"
#include "io/points.hpp"
#include "model/rig/difference.hpp"
#include "model/rig/edit_targets.hpp"
#include "morphkit/io.hpp"
#include "support/assets.hpp"
#include "support/files.hpp"

using namespace morphkit;
using test::run_morphkit;

namespace {

Json diff_of(const fs::path& a, const fs::path& b) {
    return Json::parse(run_morphkit({"diff", a, b, "--format", "json"}).out)["files"][0];
}

/// jawOpen rises from 0 to 1 over one second, while the node moves 1 m along x.
Asset talking_grid() {
    Asset asset = test::grid_asset({"jawOpen", "../odd:name"});
    asset.clips = {{"Talk",
                    {{.node = 0, .times = {0, 1}, .width = 2, .values = {0, 0, 1, 0}},
                     {.node = 0,
                      .property = Property::translation,
                      .times = {0, 1},
                      .width = 3,
                      .values = {0, 0, 0, 1, 0, 0}}}}};
    return asset;
}

} // namespace

TEST_CASE("one pose is the same as OBJ, PLY, GLB and a frame of a cache or a sequence") {
    const test::Scratch scratch;
    const Asset asset = talking_grid();
    write_asset(asset, scratch / "rig.glb");
    const VertexSet& set = asset.meshes[0].vertex_sets[0];
    const Vec3 expected = set.positions.back() + set.shapes[0].positions.back() * 0.5F + Vec3{0.5F, 0, 0};
    for (const char* name : {"a.obj", "a.ply", "a.glb"})
        REQUIRE(run_morphkit(
                    {"pose", scratch / "rig.glb", "--clip", "Talk", "--time", "0.5", "-o", scratch / name})
                    .status == 0);
    for (const char* name : {"a.pc2", "frames"})
        REQUIRE(run_morphkit({"pose", scratch / "rig.glb", "--clip", "0", "--fps", "4", "-o", scratch / name})
                    .status == 0);

    for (const char* name : {"a.obj", "a.ply", "frames/frame_0002.obj"})
        CHECK(length(read_points(scratch / name).back() - expected) < 1e-6);
    CHECK(diff_of(scratch / "a.obj", scratch / "a.glb")["max_mm"] < 0.001);
    const Bytes cache = read_file(scratch / "a.pc2");
    REQUIRE(cache.size() == 32 + 5 * 12 * set.positions.size());
    Vec3 cached;
    std::memcpy(static_cast<void*>(&cached), &cache[32 + 12 * (3 * set.positions.size() - 1)],
                sizeof(cached));
    CHECK(length(cached - expected) < 1e-6);
    CHECK(test::contains(
        run_morphkit({"pose", scratch / "rig.glb", "--clip", "Walk", "-o", scratch / "b.pc2"}).err,
        "\"Talk\""));
}

TEST_CASE("a shape folder reads back as the same rig, and no name leaves the folder") {
    const test::Scratch scratch;
    write_asset(talking_grid(), scratch / "rig.glb");
    REQUIRE(run_morphkit({"pose", scratch / "rig.glb", "-o", scratch / "shapes"}).status == 0);
    CHECK(std::distance(fs::directory_iterator(scratch / "shapes"), {}) == 3);
    const Json diff = diff_of(scratch / "rig.glb", scratch / "shapes");
    CHECK(diff["max_mm"] < 0.001);
    CHECK(diff["shapes"][0]["status"] == "same");
    CHECK(diff["shapes"][1]["status"] == "renamed");
}

TEST_CASE("diff tells added, removed, renamed and changed shapes apart") {
    const test::Scratch scratch;
    Asset asset = test::grid_asset({"jawOpen", "eyeBlink_L", "gone", "old", "kept", "new"});
    Asset before = asset;
    remove_targets(before, 0, {false, false, false, false, false, true});
    asset.meshes[0].vertex_sets[0].shapes[0].positions[0].z += 0.003F;
    asset.meshes[0].targets[1].name = "eyeBlinkLeft";
    asset.meshes[0].targets[3].name = "young";
    remove_targets(asset, 0, {false, false, true, false, false, false});
    write_asset(before, scratch / "a.glb");
    write_asset(asset, scratch / "b.glb");

    const Json diff = diff_of(scratch / "a.glb", scratch / "b.glb");
    std::vector<std::string> statuses;
    for (const Json& shape : diff["shapes"]) statuses.push_back(shape["status"]);
    CHECK(statuses == std::vector<std::string>{"changed", "renamed", "removed", "renamed", "same", "added"});
    CHECK(diff["shapes"][0]["max_mm"].get<double>() == doctest::Approx(3).epsilon(0.001));
    CHECK(diff["shapes"][0]["mean_mm"].get<double>() == doctest::Approx(3.0 / 18).epsilon(0.001));
    CHECK(run_morphkit({"diff", scratch / "a.glb", scratch / "b.glb", "--max-error", "5", "-o",
                        scratch / "d.png", "--size", "32"})
              .status == 1);
    CHECK(decode_png(read_file(scratch / "d.png")).width == 6 * 36 + 4);
}

TEST_CASE("a vertex is paired with the one that always stays near, not with a nearer one that once leaves") {
    // Rounding has put the first of two close vertices 0.1 mm off, and the second just where the first was.
    FlatRig before{.positions = {{0, 0, 0}, {1e-4F, 0, 0}, {1, 0, 0}}};
    for (int s = 0; s < 40; ++s) before.shapes.push_back({"shape" + std::to_string(s)});
    before.shapes[0].deltas = {.vertices = {1}, .positions = {{0, 0.002F, 0}}};
    FlatRig after = before;
    for (Vec3& position : after.positions) position.x -= 1e-4F;
    CHECK(difference_of(before, after, 0.2).max_mm == doctest::Approx(0.1).epsilon(0.01));
}

TEST_CASE("diff sees through a compression's new order, closed lips included") {
    const test::Scratch scratch;
    const fs::path head = test::source_path("samples/head.glb"), small = scratch / "small.glb";
    const Json report =
        Json::parse(run_morphkit({"compress", head, "-o", small, "--max-error", "0.3", "--format", "json"})
                        .out)["files"][0];
    CHECK(std::abs(diff_of(head, small)["max_mm"].get<double>() -
                   report["position_error_mm"]["max"].get<double>()) < 0.005);
    CHECK(run_morphkit({"diff", head, small, "--max-error", "0.3"}).status == 0);
    CHECK(run_morphkit({"diff", head, small, "--max-error", "0.2"}).status == 1);
}

TEST_CASE("two files of clips alone compare as equal, and neither compares with a mesh") {
    const test::Scratch scratch;
    Asset asset = talking_grid();
    write_asset(asset, scratch / "rig.glb");
    asset.meshes.clear();
    asset.nodes[0].mesh = none;
    asset.clips[0].channels.erase(asset.clips[0].channels.begin());
    write_asset(asset, scratch / "clips.glb");
    CHECK(diff_of(scratch / "clips.glb", scratch / "clips.glb")["max_mm"] == 0);
    CHECK(test::contains(run_morphkit({"diff", scratch / "clips.glb", scratch / "rig.glb"}).err, "only one"));
}
