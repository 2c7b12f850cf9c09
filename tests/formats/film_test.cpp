#include <doctest/doctest.h>

#include <fmt/format.h>

#include "io/points.hpp"
#include "model/rig/point_layout.hpp"
#include "model/rig/take.hpp"
#include "morphkit/animate.hpp"
#include "support/assets.hpp"
#include "support/faces.hpp"
#include "support/film_formats.hpp"
#include "support/workspace.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("Houdini's and Alembic's files give the mesh in its order, facing the right way") {
    const FlatRig grid = flatten(grid_asset());
    const std::string bgeo = bgeo_file(grid.positions, grid.triangles);
    const Scratch scratch;
    for (const fs::path& path :
         {scratch.write("a.geo", geo_file(grid.positions, grid.triangles)), scratch.write("a.bgeo", bgeo),
          scratch.write("a.bgeo.sc", blosc_packed(bgeo)),
          scratch.write("a.abc", alembic_file({grid.positions}, 24, grid.triangles))}) {
        CAPTURE(path);
        const Asset asset = read_asset(path, {.metres_per_unit = 1}).asset;
        const FlatRig rig = flatten(asset);
        CHECK(points_of(point_layout(asset, rig), rig.positions) == grid.positions);
        CHECK(rig.triangles.size() == grid.triangles.size());
        CHECK(rig.normals[0].z * grid.normals[0].z > 0.5F);
        CHECK(contains(error_of([&] { read_asset(path, {.limits = {.vertices = 10}}); }), "vertices"));
    }
}

TEST_CASE("older forms of both are refused by name") {
    const Scratch scratch;
    CHECK(contains(error_of([&] { read_asset(scratch.write("a.bgeo", "BgeoV and more")); }),
                   "before version 12"));
    CHECK(contains(error_of([&] { read_asset(scratch.write("a.abc", "\x89HDF\r\n and some more bytes")); }),
                   "HDF5"));
}

TEST_CASE("solve recovers a take from an Alembic cache and from a .bgeo sequence") {
    const Workspace here;
    here.write("take.csv", "time,jawOpen,eyeBlinkLeft\n0,0,1\n1,0.8,0.2\n");
    here.must("morphkit animate head.glb take.csv -o talking.glb && morphkit pose talking.glb --clip 0 --fps "
              "4 -o obj/");
    const Triangles triangle{0, 1, 2};
    std::vector<std::vector<Vec3>> frames;
    for (int f = 0; f <= 4; ++f) {
        frames.push_back(read_points(here / fmt::format("obj/frame_{:04}.obj", f)));
        here.write(fmt::format("houdini/face.{}.bgeo.sc", 8 + f),
                   blosc_packed(bgeo_file(frames.back(), triangle)));
    }
    here.write("face.abc", alembic_file(frames, 4, triangle));
    for (const std::string cache : {"face.abc", "houdini --fps 4"}) {
        here.must("morphkit solve head.glb " + cache + " -o solved.csv");
        const Take take = read_takes(here / "solved.csv").takes[0];
        CHECK(take.times.back() == doctest::Approx(1));
        CHECK(value_at(take, *find_curve(take, "jawOpen"), 0.5) == doctest::Approx(0.4).epsilon(0.01));
        CHECK(value_at(take, *find_curve(take, "eyeBlinkLeft"), 0.75) == doctest::Approx(0.4).epsilon(0.01));
    }
}

TEST_CASE("Houdini's own text and binary files agree" * doctest::test_suite("corpus")) {
    int pairs = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(corpus_path("houdini"))) {
        const fs::path binary = fs::path(entry.path()).replace_extension(".bgeo");
        if (entry.path().extension() != ".geo" || !fs::exists(binary)) continue;
        CHECK(read_points(entry.path()) == read_points(binary));
        ++pairs;
    }
    CHECK(pairs > 0);
}
