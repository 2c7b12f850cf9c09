#include <doctest/doctest.h>

#include <map>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "io/gltf/read_gltf.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/shapes.hpp"
#include "morphkit/audit.hpp"
#include "morphkit/compress.hpp"
#include "support/assets.hpp"
#include "support/faces.hpp"
#include "support/workspace.hpp"

using namespace morphkit;

namespace {

/// How many pairs of vertices share a place under each shape in `before`, and how many of those do not in
/// `after`.
std::pair<std::size_t, std::size_t> meetings_and_cracks(const Asset& before, const Asset& after) {
    const FlatRig source = flatten(before), result = flatten(after);
    std::size_t meetings = 0, cracks = 0;
    for (std::size_t s = 0; s < source.shapes.size(); ++s) {
        std::vector<float> weights(source.shapes.size());
        weights[s] = 1;
        const std::vector<Vec3> wanted = morphed_positions(source, weights),
                                got = morphed_positions(result, weights);
        std::map<std::array<float, 3>, std::size_t> first_at;
        for (std::size_t v = 0; v < wanted.size(); ++v) {
            const std::size_t first =
                first_at.try_emplace({wanted[v].x, wanted[v].y, wanted[v].z}, v).first->second;
            meetings += first != v;
            cracks += length(got[v] - got[first]) > 1e-6F;
        }
    }
    return {meetings, cracks};
}

} // namespace

TEST_CASE("the predictive codec keeps the sample's seams and lips together") {
    const Asset head = test::head();
    const auto [meetings, cracks] =
        meetings_and_cracks(head, compress(head, {.codec = Codec::predictive, .keep_order = true}).decoded);
    CHECK(meetings > 1000);
    CHECK(cracks == 0);
}

TEST_CASE("it keeps together any number of sheets at one place, in whichever groups a shape moves them") {
    Asset asset = test::grid_asset({"a", "b", "c"}, 5);
    VertexSet& set = asset.meshes[0].vertex_sets[0];
    const auto count = static_cast<std::uint32_t>(set.positions.size());
    std::vector<std::uint32_t> copies, &indices = asset.meshes[0].primitives[0].indices;
    const std::vector<std::uint32_t> one_sheet = indices;
    for (std::uint32_t v = 0; v < 12 * count; ++v) copies.push_back(v % count);
    for (std::uint32_t sheet = 1; sheet < 12; ++sheet)
        for (const std::uint32_t index : one_sheet) indices.push_back(index + sheet * count);
    set = select_vertices(set, copies);
    for (std::size_t s = 0; s < set.shapes.size(); ++s)
        for (std::size_t i = 0; i < set.shapes[s].vertices.size(); ++i)
            set.shapes[s].positions[i] *= float(1 + set.shapes[s].vertices[i] / count % (s + 2));
    CHECK(
        meetings_and_cracks(asset, compress(asset, {.codec = Codec::predictive, .keep_order = true}).decoded)
            .second == 0);
}

TEST_CASE("it stores shapes in under half of meshopt's bytes, and says what a loader needs") {
    const test::Workspace here;
    const Json usual = here.report("compress head.glb -o usual.glb"),
               packed = here.report("compress head.glb --codec predictive -o packed.glb");
    CHECK(packed["output_bytes"] < usual["output_bytes"]);
    const auto shape_bytes = [&](const char* name) {
        return audit(read_asset(here / name), here / name, {}, {}).kinds.at(DataKind::shape_positions).bytes;
    };
    CHECK(2 * shape_bytes("packed.glb") < shape_bytes("usual.glb"));
    CHECK(test::contains(here.run("audit packed.glb").out, "with the plug-in of morphkit's web package"));
    CHECK(here.run("compress head.glb --codec predictive --engine godot -o no.glb").status == 2);
    here.must("morphkit validate packed.glb && morphkit convert packed.glb -o plain.glb && ! grep -q "
              "MORPHKIT plain.glb");
}

TEST_CASE("a file of version 1 decodes as it did, and one of a later version is refused") {
    std::string stored = test::read_text(test::source_path("tests/released/predictive.glb"));
    // The deltas are whole numbers of a unit, so their sums are exact.
    std::array<double, 3> sums{};
    const Asset decoded = read_gltf(bytes_of(stored)).asset;
    for (const Mesh& mesh : decoded.meshes)
        for (const Shape& shape : mesh.vertex_sets[0].shapes)
            for (std::size_t i = 0; i < shape.vertices.size(); ++i)
                for (std::size_t k = 0; k < 3; ++k)
                    sums[k] += 64.0 * shape.positions[i][k] * (1 + shape.vertices[i] % 7);
    CHECK(fmt::format("{} {} {}", sums[0], sums[1], sums[2]) == "-4800 -19011349 1877396");
    stored.replace(stored.find("\"version\":1"), 11, "\"version\":2");
    CHECK(test::contains(test::error_of([&] { read_gltf(bytes_of(stored)); }), "needs a later morphkit"));
}

TEST_CASE("real rigs keep their seams under the predictive codec" * doctest::test_suite("corpus")) {
    for (const char* name :
         {"glb/ready-player-me/male.glb", "glb/metaperson/female.glb", "fbx/facecap/head.fbx"}) {
        const Asset rig = read_asset(test::corpus_path(name), {.convert_images = false}).asset;
        const auto cracks_under = [&](Codec codec) {
            return meetings_and_cracks(rig, compress(rig, {.codec = codec, .keep_order = true}).decoded)
                .second;
        };
        CHECK_MESSAGE(cracks_under(Codec::predictive) <= cracks_under(Codec::meshopt), name);
    }
}
