#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "base/geometry/transform.hpp"
#include "io/gltf/meshopt_codec.hpp"
#include "io/gltf/read_gltf.hpp"
#include "io/gltf/stored_layout.hpp"
#include "io/gltf/write_gltf.hpp"
#include "support/assets.hpp"
#include "support/files.hpp"

using namespace morphkit;
using test::contains;

namespace {

Asset rich_asset() {
    Asset asset = test::grid_asset({"jawOpen", "まばたき", "still"}, 12);
    test::add_two_joint_skin(asset);
    Mesh& mesh = asset.meshes[0];
    VertexSet& set = mesh.vertex_sets[0];
    for (std::size_t slot = 0; slot < set.weights.size(); ++slot) set.weights[slot] = slot % 4 < 2 ? 0.5F : 0;
    asset.skins[0].inverse_binds[1] = translation_matrix({-0.125, 0, 0});
    set.shapes[1] = {
        .vertices = {3}, .positions = {{0, 0.01F, 0}}, .attributes = {{"TEXCOORD_0", 2, {0.1F, 0}}}};
    set.shapes[2] = {};
    mesh.targets[0].default_weight = 0.3F;
    mesh.targets[1].in_between_of = 0;
    mesh.targets[1].in_between_at = 0.4F;
    mesh.primitives.push_back({.topology = Topology::lines, .indices = {0, 5}, .material = 0});
    mesh.kept = R"({"extras":{"artist":true}})";
    asset.materials = {{"Skin", R"({"doubleSided":true})"}};
    asset.images = {{"Pixel", "image/png", {1, 2, 3}}};
    asset.clips = {{"Talk", {{0, Property::weights, Interpolation::step, {0, 1}, 3, {0, -1, 2, 1, 0, 0}}}}};
    asset.foreign_accessors = {{1, {0, 0, 128, 63}, R"({"componentType":5126,"count":1,"type":"SCALAR"})"}};
    asset.foreign_views = {{0, {9, 8, 7}}};
    asset.kept =
        R"({"extensions":{"ACME_data":{"accessor":1,"bufferView":0}},"extensionsUsed":["ACME_data"]})";
    return asset;
}

/// A .gltf file of the grid, after `change` has edited its JSON.
fs::path edited_gltf(const test::Scratch& scratch, const std::function<void(Json&)>& change) {
    write_asset(test::grid_asset(), scratch / "rig/grid.gltf");
    Json json = Json::parse(test::read_text(scratch / "rig/grid.gltf"));
    change(json);
    return scratch.write("rig/grid.gltf", json.dump());
}

Json& primitive_of(Json& root) {
    return root["meshes"][0]["primitives"][0];
}

} // namespace

TEST_CASE("reading undoes writing, in each container and under meshopt") {
    const test::Scratch scratch;
    const Asset asset = rich_asset();
    for (const char* name : {"a.glb", "é %20.gltf"}) {
        write_asset(asset, scratch / name);
        CHECK(read_asset(scratch / name).asset == asset);
    }
    CHECK_THROWS_WITH(write_asset(asset, scratch / "a.vrm"), doctest::Contains("no VRM avatar"));
    gltf::EncodingPlan plan = gltf::plain_plan(asset);
    plan.codec = gltf::ViewCodec::meshopt;
    CHECK(read_gltf(encode_glb(asset, plan)).asset.meshes[0].vertex_sets == asset.meshes[0].vertex_sets);
}

TEST_CASE("the stored layout accounts for every byte") {
    const Asset asset = rich_asset();
    gltf::EncodingPlan plan = gltf::plain_plan(asset);
    for (const auto codec : {gltf::ViewCodec::uncoded, gltf::ViewCodec::meshopt}) {
        plan.codec = codec;
        const Bytes glb = encode_glb(asset, plan);
        std::uint64_t total = 0, unexplained = 0;
        for (const StoredPiece& piece : stored_layout(glb)) {
            total += piece.bytes;
            if (piece.owner.kind == DataKind::other) unexplained += piece.bytes;
        }
        CHECK(total == glb.size());
        CHECK(unexplained < 64);
    }
}

TEST_CASE("shape names are found on a primitive and on accessors") {
    const test::Scratch scratch;
    const auto second_name = [&](const std::function<void(Json&)>& place) {
        const fs::path path = edited_gltf(scratch, [&](Json& root) {
            root["meshes"][0].erase("extras");
            place(root);
        });
        return read_asset(path).asset.meshes[0].targets[1].name;
    };
    CHECK(second_name([](Json& root) { primitive_of(root)["extras"]["targetNames"] = {"a", "b"}; }) == "b");
    CHECK(second_name([](Json& root) {
              root["accessors"][primitive_of(root)["targets"][1]["POSITION"].get<int>()]["name"] = "c";
          }) == "c");
}

TEST_CASE("strips and fans become triangle lists") {
    const test::Scratch scratch;
    const auto first_triangles = [&](int mode) {
        const fs::path path = edited_gltf(scratch, [&](Json& root) {
            primitive_of(root).erase("indices");
            primitive_of(root)["mode"] = mode;
        });
        std::vector<std::uint32_t> indices = read_asset(path).asset.meshes[0].primitives[0].indices;
        indices.resize(6);
        return indices;
    };
    CHECK(first_triangles(5) == std::vector<std::uint32_t>{0, 1, 2, 1, 3, 2});
    CHECK(first_triangles(6) == std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3});
}

TEST_CASE("damaged glTF is refused with the file's name and the cause") {
    const test::Scratch scratch;
    const std::vector<std::pair<std::string, Json>> damages{{"/accessors/0/byteOffset", 1'000'000},
                                                            {"/nodes/0/children", {0}},
                                                            {"/nodes/0/mesh", 7},
                                                            {"/extensionsRequired", {"ACME_codec"}},
                                                            {"/asset/version", "1.0"},
                                                            {"/buffers/0/uri", "absent.bin"},
                                                            {"/buffers/0/uri", "https://localhost/a.bin"},
                                                            {"/nodes/0/scale", {"a", "b", "c"}}};
    const std::vector<std::string> causes{"accessor 0",         "cycle",       "index 7",
                                          "ACME_codec",         "version 1.0", "absent.bin",
                                          "nothing is fetched", "node 0"};
    for (std::size_t i = 0; i < damages.size(); ++i) {
        const fs::path path = edited_gltf(
            scratch, [&](Json& root) { root[Json::json_pointer(damages[i].first)] = damages[i].second; });
        const std::string error = test::error_of([&] { read_asset(path); });
        CHECK(error.starts_with(path.string()));
        CHECK(contains(error, causes[i]));
    }
}

TEST_CASE("a URI may leave the file's folder only under the root given") {
    const test::Scratch scratch;
    const fs::path path = edited_gltf(scratch, [](Json& root) { root["buffers"][0]["uri"] = "../grid.bin"; });
    fs::rename(scratch / "rig/grid.bin", scratch / "grid.bin");
    CHECK(contains(test::error_of([&] { read_asset(path); }), "ReadOptions::root"));
    CHECK(read_asset(path, {.root = scratch.path()}).asset.meshes.size() == 1);
}

TEST_CASE("a GLB cut at any length is refused") {
    const Bytes glb = encode_glb(test::grid_asset({"a"}, 2));
    for (std::size_t size = 0; size < glb.size(); ++size)
        REQUIRE_FALSE(test::error_of([&] { read_gltf(ByteView(glb).first(size)); }).empty());
}

TEST_CASE("files that stand in for a model are called what they are") {
    const test::Scratch scratch;
    const auto error_for = [&](const char* name, std::string_view content) {
        return test::error_of([&] { read_asset(scratch.write(name, content)); });
    };
    CHECK(
        contains(error_for("a.fbx", "version git-lfs/spec/v1\noid sha256:00\nsize 1\n"), "Git LFS pointer"));
    CHECK(contains(error_for("a.obj", "<!DOCTYPE html><html></html>"), "HTML page"));
    CHECK(contains(error_for("a.glb", ""), "empty"));
    CHECK(contains(error_for("a.abc", "Ogawa"), "Alembic"));
    CHECK(contains(error_for("a.usda", "#usda 1.0"), "USD"));
    CHECK(contains(error_for("a.bgeo.sc", "scf1"), "Houdini"));
}

TEST_CASE("every 8-bit octahedral code decodes to the nearest whole numbers") {
    Bytes rows;
    for (int u = 0; u <= 127; ++u)
        for (int v = 0; u + v <= 127; ++v)
            rows.insert(rows.end(), {std::uint8_t(u), std::uint8_t(v), 127, 0});
    Bytes decoded = rows;
    gltf::apply_filter(gltf::Filter::octahedral, decoded, 4);
    double worst = 0;
    for (std::size_t at = 0; at < rows.size(); at += 4) {
        const Vec3d exact =
            normalized(Vec3d{double(rows[at]), double(rows[at + 1]), 127.0 - rows[at] - rows[at + 1]}) * 127;
        for (std::size_t k = 0; k < 3; ++k) worst = std::max(worst, std::abs(decoded[at + k] - exact[k]));
    }
    CHECK(worst <= 0.5);
}
