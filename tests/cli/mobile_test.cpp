#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "io/images/png.hpp"
#include "model/rig/shapes.hpp"
#include "morphkit/io.hpp"
#include "ops/compress/simplify.hpp"
#include "support/faces.hpp"
#include "support/textures.hpp"
#include "support/workspace.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

/// The sample head, with one grainy image on its skin.
void write_painted_head(const Workspace& work) {
    Asset rig = head();
    const Asset grid = textured_grid(colour_material, {painted(256, skin_tone)});
    rig.images = grid.images;
    rig.kept = grid.kept;
    rig.materials[rig.meshes[mesh_index(rig, "Head")].primitives[0].material].kept = colour_material;
    write_asset(rig, work / "painted.glb");
}

} // namespace

TEST_CASE("a preset is a row of settings that the report prints and flags override") {
    const Workspace work;
    const Run run = work.run("compress head.glb -o phone.glb --preset mobile --effort fast");
    CHECK(contains(run.out, "--merge"));
    CHECK(work.run("validate phone.glb --max-draw-calls 3").status == 0);
    const Json apart =
        work.report("compress head.glb -o apart.glb --merge=false --preset mobile --effort fast");
    CHECK(apart["draw_calls"] > 3);
    CHECK(!apart["preset"].contains("merge"));

    const Run missed = work.run("compress head.glb -o never.glb --max-targets 10");
    CHECK(missed.status == 1);
    CHECK(contains(missed.out, "keeping fewer shapes would meet it"));
    CHECK(!fs::exists(work / "never.glb"));
}

TEST_CASE("the worst blocks of the face are held above the bound of the whole") {
    const Workspace work;
    write_painted_head(work);
    const Json image = work.report(
        "compress painted.glb -o small.glb --textures auto --texture-psnr 30 --effort fast")["images"][0];
    CHECK(image["face_psnr_db"] >= 31);
}

TEST_CASE("--lods writes the chain, with smaller textures down it" * doctest::skip(!can_simplify())) {
    const Workspace work;
    write_painted_head(work);
    const Json report = work.report("compress painted.glb -o out/hero.glb --lods 1,0.25 --effort fast");
    CHECK(report["lods"][0]["images"][0]["after"]["width"] == 128);
    const auto triangles = [&](const std::string& name) {
        return work.report("audit --quick out/" + name)["triangles"].get<double>();
    };
    CHECK(triangles("hero_LOD1.glb") / triangles("hero.glb") == doctest::Approx(0.25).epsilon(0.02));
    CHECK(work.run("compress painted.glb -o out/x.glb --lods 1,2").status == 2);
}
