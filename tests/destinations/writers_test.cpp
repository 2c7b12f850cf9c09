#include <doctest/doctest.h>

#include "base/core/files.hpp"
#include "base/core/json.hpp"
#include "io/images/encode.hpp"
#include "morphkit/io.hpp"
#include "support/assets.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

Asset grid_with_jpeg() {
    Asset asset = test::grid_asset({"eyeBlink_L", "half shut"});
    asset.images.push_back({"skin", "image/jpeg", encode_jpeg({8, 8, Bytes(256, 200)}, 90, false)});
    asset.materials = {{"skin", R"({"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}})"}};
    asset.meshes[0].primitives[0].material = 0;
    asset.kept = R"({"textures":[{"source":0}]})";
    return asset;
}

Json gltf_for(const Asset& asset, const std::string& engine) {
    return parse_json(as_text(encode_asset(asset, "a.gltf", {engine}).files[0].content));
}

} // namespace

TEST_CASE("USD has ARKit names, real in-betweens and its textures, and says what it loses") {
    Asset asset = grid_with_jpeg();
    asset.meshes[0].targets[1] = {"half shut", 0, 0, 0.5F};
    asset.clips = {{"first"}, {"second"}};
    const Encoded loose = encode_asset(asset, "out/my hero.usda");
    const std::string_view text = as_text(loose.files[0].content);
    CHECK(test::contains(text, R"(skel:blendShapes = ["eyeBlinkLeft"])"));
    CHECK(test::contains(text, "inbetweens:half_shut = "));
    CHECK(test::contains(text, "(weight = 0.5)"));
    REQUIRE(loose.files.size() == 2);
    CHECK(test::contains(text, "@./" + loose.files[1].path.lexically_relative("out").generic_string() + "@"));
    CHECK(loose.notes.at(0).code == "usd/clips");

    const Bytes archive = encode_asset(asset, "hero.usdz", {"realitykit"}).files.at(0).content;
    CHECK(as_text(archive).find("#usda") % 64 == 0);
    CHECK(as_text(archive).find(as_text(asset.images[0].bytes)) % 64 == 0);
    CHECK(test::contains(test::error_of([&] { encode_asset(asset, "hero.glb", {"realitykit"}); }), ".usdz"));
}

TEST_CASE("Bevy gets no JPEG, and Godot's loss of default weights is reported") {
    Asset asset = grid_with_jpeg();
    CHECK(gltf_for(asset, "bevy")["images"][0]["mimeType"] == "image/png");
    CHECK(encode_asset(asset, "a.glb", {"godot"}).notes.empty());
    asset.meshes[0].targets[0].default_weight = 0.5F;
    CHECK(encode_asset(asset, "a.glb", {"godot"}).notes.at(0).code == "shapes/default-weights");
}

TEST_CASE("for Godot, each list of sparse indices is a whole view") {
    const Json root = gltf_for(test::head(), "godot");
    int lists = 0;
    for (const Json& accessor : root["accessors"]) {
        if (!accessor.contains("sparse")) continue;
        ++lists;
        const Json& sparse = accessor["sparse"];
        CHECK(root["bufferViews"][sparse["indices"]["bufferView"].get<std::size_t>()]["byteLength"] ==
              2 * sparse["count"].get<int>());
    }
    CHECK(lists > 1);
}

TEST_CASE("a VRM 0.x has 16-bit joints") {
    Asset asset = test::grid_asset();
    test::add_two_joint_skin(asset);
    test::make_vrm(asset, 0);
    const Json root = gltf_for(asset, "univrm");
    CHECK(root["accessors"][root["meshes"][0]["primitives"][0]["attributes"]["JOINTS_0"].get<std::size_t>()]
              ["componentType"] == 5123);
}
