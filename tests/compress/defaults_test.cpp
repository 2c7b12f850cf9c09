#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "base/core/unicode.hpp"
#include "io/gltf/document.hpp"
#include "model/rig/vrm.hpp"
#include "morphkit/compress.hpp"
#include "morphkit/pose.hpp"
#include "support/assets.hpp"
#include "support/faces.hpp"
#include "support/fbx.hpp"
#include "support/files.hpp"
#include "support/textures.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("a shape that is on at rest is baked when it is dropped, on each instance") {
    Asset asset = grid_asset({"jawOpen", "identity"});
    asset.scenes.clear();
    asset.meshes[0].targets[1].default_weight = 0.8F;
    asset.nodes.push_back({.mesh = 0, .weights = {0, 0.3F}});
    const Compressed small =
        compress(asset, {.lossless = true, .keep_order = true, .restructuring = {.keep = {"arkit52"}}});
    CHECK(small.decoded.meshes[0].targets.size() == 1);
    CHECK(small.notes.at(0).code == "shapes/baked");
    const PoseOptions open{.sliders = {{"jawOpen"}}};
    const std::vector<Vec3> wanted = posed_points(asset, open);
    CHECK(wanted != posed_points(asset, {.sliders = {{"jawOpen"}, {"identity", 0}}}));
    CHECK(std::ranges::equal(posed_points(small.decoded, open), wanted,
                             [](Vec3 a, Vec3 b) { return is_near(a, b); }));
}

TEST_CASE("a VRM expression that loses all of its shapes is named") {
    Asset asset = grid_asset({"jawOpen", "grin"});
    make_vrm(asset, 1);
    set_vrm_expression(asset, {"Smug", {{0, 1}}});
    set_vrm_expression(asset, {"Shout", {{0, 0}, {0, 1}}});
    const std::vector<Note> notes = compress(asset, {.restructuring = {.keep = {"arkit52"}}}).notes;
    REQUIRE(notes.size() == 1);
    CHECK(contains(notes[0].message, "\"Smug\""));
}

TEST_CASE("the default budget shrinks with a head that has no blinks") {
    Asset asset = head();
    remove_shape(asset, "eyeBlinkLeft");
    CHECK(compress(asset, {.effort = Effort::fast}).budget_mm == 0.1);
    place(asset, {.scale = {0.03, 0.03, 0.03}});
    CHECK(compress(asset, {.effort = Effort::fast}).budget_mm ==
          doctest::Approx(0.0045).scale(0).epsilon(0.35));
}

TEST_CASE("with no engine, meshes keep their units and no length is a whole number") {
    const Asset asset = head();
    for (const Codec codec : {Codec::automatic, Codec::draco, Codec::uncoded}) {
        const Compressed small = compress(asset, {.codec = codec, .effort = Effort::fast});
        CHECK(!small.is_final);
        CHECK(small.decoded.skins == asset.skins);
        const Json root = Json::parse(decoded_text(gltf::json_chunk(small.glb)));
        for (const Json& mesh : root["meshes"])
            for (const Json& target : member(mesh["primitives"][0], "targets")) {
                const Json& accessor = root["accessors"][target["POSITION"].get<std::size_t>()];
                CHECK((accessor["componentType"] == 5126 || accessor.value("normalized", false)));
            }
    }
    CHECK(compress(asset, {.effort = Effort::fast, .engine = "three"}).is_final);
}

TEST_CASE("a size is met with the textures where geometry alone cannot meet it") {
    const Asset asset = textured_grid(colour_material, {painted(128, skin_tone)});
    CHECK(compress(asset, {.max_size_bytes = 10'000}).fits);
    CHECK(!compress(asset, {.max_size_bytes = 10'000, .textures = {TextureFormat::keep}}).fits);
}
