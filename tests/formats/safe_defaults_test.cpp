#include <doctest/doctest.h>

#include <numeric>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "io/fbx/space.hpp"
#include "io/fit_to_engine.hpp"
#include "io/gltf/document.hpp"
#include "io/images/decode.hpp"
#include "io/images/encode.hpp"
#include "io/loader_support.hpp"
#include "model/rig/flat_rig.hpp"

#include "base/core/toml.hpp"
#include "io/assimp/collada_morphs.hpp"
#include "morphkit/compress.hpp"
#include "morphkit/point_cache.hpp"
#include "morphkit/validate.hpp"
#include "support/fbx.hpp"
#include "support/files.hpp"
#include "support/textures.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

Asset written_as(const Asset& asset, const fs::path& name, const std::string& engine = "") {
    return read_asset(encode_asset(asset, name, {engine}).files[0].content, name).asset;
}

Json json_of_glb(const Bytes& glb) {
    return Json::parse(as_text(gltf::json_chunk(glb)));
}

/// As a loader finds them.
std::vector<std::string> meshes_in_scene(const Bytes& glb) {
    const Json root = json_of_glb(glb);
    std::vector<std::string> names;
    std::vector<std::size_t> nodes = root["scenes"][0]["nodes"];
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Json& node = root["nodes"][nodes[i]];
        if (node.contains("mesh")) names.push_back(node["name"]);
        for (const Json& child : member(node, "children")) nodes.push_back(child);
    }
    return names;
}

bool has_loss(const std::vector<Note>& notes, const std::string& code) {
    return std::ranges::any_of(
        notes, [&](const Note& note) { return note.code == code && note.kind == Note::Kind::loss; });
}

/// A strip of eight quads. Point p is written as number `place[p]`.
std::string strip_obj(const std::vector<int>& place, float lift, bool reverses_faces = false) {
    std::vector<std::string> lines(place.size());
    for (int p = 0; p < 18; ++p)
        lines[place[p]] = fmt::format("v {} {} {}\n", p / 2, p % 2, p == 0 ? lift : 0);
    for (int q = 0; q < 8; ++q) {
        const int a = 2 * (reverses_faces ? 7 - q : q);
        lines.push_back(fmt::format("f {} {} {} {}\n", place[a] + 1, place[a + 2] + 1, place[a + 3] + 1,
                                    place[a + 1] + 1));
    }
    return std::accumulate(lines.begin(), lines.end(), std::string());
}

} // namespace

TEST_CASE("an image that is cut short is refused by its decoder, and is an error in validate") {
    const Bitmap skin = painted(64, skin_tone);
    for (const auto& [whole, type] : {std::pair(encode_png(skin), "image/png"),
                                      {encode_jpeg(skin, 90, true), "image/jpeg"},
                                      {encode_lossless_webp(skin, 100), "image/webp"}}) {
        const std::string kind = type;
        CAPTURE(kind);
        CHECK(image_damage(whole).empty());
        Asset asset = textured_grid(colour_material, {skin});
        asset.images[0].mime_type = type;
        asset.images[0].bytes.assign(whole.begin(), whole.begin() + std::ssize(whole) * 2 / 3);
        CHECK(!error_of([&] { decode_image(asset.images[0].bytes); }).empty());
        const std::vector<Finding> findings = validate(asset).findings;
        CHECK(std::ranges::any_of(findings, [](const Finding& f) {
            return f.rule == "texture/damaged" && f.severity == Severity::error;
        }));
    }
    Bytes flipped = encode_png(skin), ended_early = encode_jpeg(skin, 90, true);
    flipped[flipped.size() / 2] ^= 1U;
    ended_early.erase(ended_early.end() - 100, ended_early.end() - 2);
    CHECK(contains(image_damage(flipped), "checksum"));
    CHECK(!image_damage(ended_early).empty());
}

TEST_CASE("hidden meshes and lower LODs stay in the file and out of its scene") {
    FbxText file;
    const int group = file.add("Model", "Levels", "LodGroup", "", 0);
    file.add("NodeAttribute", "", "LodGroup",
             "Properties70: {\nP: \"Thresholds|Level0\", \"Distance\", \"\", \"\",64,\"cm\"\n}\n", group);
    file.square(file.model("Near", "", group));
    file.square(file.model("Far", FbxText::property("Show", "0"), group));
    const int geometry =
        file.square(file.model("Sculpt", "", file.model("Work", FbxText::property("Visibility", "0"))));
    const int channel = file.channel(file.add("Deformer", "shapes", "BlendShape", "", geometry), "jawOpen");
    file.shape(channel, "jawOpen", "2", "0,0,0.5");
    file.animate(file.take("Talk", 0, 1), channel, "DeformPercent", "DeformPercent", {{0, 0}, {1, 100}});
    const Asset source = file.read().asset;
    const Compressed small = compress(source);
    CHECK(meshes_in_scene(small.glb) == std::vector<std::string>{"Near"});
    for (const Asset& asset : {source, written_as(source, "a.glb"), written_as(small.decoded, "a.fbx")}) {
        CHECK(meshes_in_scene(encode_asset(asset, "a.glb").files[0].content) ==
              std::vector<std::string>{"Near"});
        CHECK(flatten(asset).parts.size() == 2);
        CHECK(asset.meshes.size() == 3);
        CHECK(contains(asset.nodes[0].kept, R"("Thresholds|Level0","Distance",64)"));
        CHECK(asset.nodes[asset.clips.at(0).channels.at(0).node].name == "Sculpt");
    }
}

TEST_CASE("a material's numbers, the copyright and a missing texture's link go through FBX") {
    Asset asset = textured_grid(R"({"pbrMetallicRoughness": {"roughnessFactor": 0.25, "metallicFactor": 0.5},
        "emissiveTexture": {"index": 0}, "normalTexture": {"index": 0, "scale": 0.5},
        "extras": {"morphkit": {"missingTextures": {"DiffuseColor": "maps/gone.png"}}}})",
                                {painted(2, skin_tone)});
    Json root = parse_kept(asset.kept);
    root["asset"]["copyright"] = "A studio";
    asset.kept = dump_kept(root);
    const Encoded encoded = encode_asset(asset, "a.fbx");
    CHECK(encoded.notes.empty());
    const Loaded back = read_asset(encoded.files[0].content, "a.fbx");
    const Json material = parse_kept(back.asset.materials.at(0).kept);
    CHECK(!material.contains("emissiveFactor"));
    CHECK(material["normalTexture"]["scale"] == 0.5);
    CHECK(material["pbrMetallicRoughness"]["roughnessFactor"] == 0.25);
    CHECK(material["pbrMetallicRoughness"]["metallicFactor"] == 0.5);
    CHECK(material["extras"] == parse_kept(asset.materials[0].kept)["extras"]);
    CHECK(parse_kept(back.asset.kept)["asset"]["copyright"] == "A studio");
    CHECK(has_loss(back.notes, "texture/missing"));
}

TEST_CASE("FBX lists the pivots that it loses, and has no in-betweens for Blender") {
    FbxText file;
    const int geometry = file.square(file.model("Head", FbxText::property("RotationPivot", "1,0,0")));
    const int channel =
        file.channel(file.add("Deformer", "shapes", "BlendShape", "", geometry), "jawOpen", 0, "50,100");
    file.shape(channel, "half", "1", "0,0.1,0");
    file.shape(channel, "jawOpen", "2", "0,0,0.5");
    const Asset asset = file.read().asset;
    CHECK(has_loss(encode_asset(asset, "a.fbx").notes, "fbx/rewritten"));
    CHECK(has_loss(encode_asset(asset, "a.fbx", {"blender"}).notes, "shapes/in-between"));
    CHECK(written_as(asset, "a.fbx", "blender").meshes[0].targets.size() == 1);
}

TEST_CASE("an FBX take states its start, and the rate of its keys") {
    for (const float rate : {24.0F, 30.0F, 60.0F, 90.0F}) {
        Asset asset = grid_asset({"jawOpen"});
        asset.clips = {
            {"Talk", {{0, Property::weights, Interpolation::linear, {0, 1 / rate, 8 / rate}, 1, {0, 1, 0}}}}};
        CHECK(contains(as_text(encode_asset(asset, "a.fbx").files[0].content), "LocalStart"));
        CHECK(fbx::frames_per_second(written_as(asset, "a.fbx").source) == rate);
    }
}

TEST_CASE("too few normals are all made again") {
    FbxText file;
    file.square(file.model("Head"), "LayerElementNormal: 0 {\nMappingInformationType: "
                                    "\"ByPolygonVertex\"\nReferenceInformationType: \"Direct\"\n" +
                                        FbxText::array("Normals", "1,0,0,1,0,0") + "}\n");
    const Loaded loaded = file.read();
    CHECK(has_note(loaded, "fbx/normals"));
    for (const Vec3 normal : flatten(loaded.asset).normals) CHECK(is_near(normal, {0, 0, 1}));
}

TEST_CASE("an engine that reads four skin weights gets the strongest, with a sum of one") {
    FbxText file;
    const int skin = file.add("Deformer", "", "Skin", "", file.square(file.model("Head")));
    for (int bone = 1; bone <= 5; ++bone)
        file.cluster(skin, file.model(fmt::format("Bone{}", bone)), "0,1,2,3",
                     fmt::format("{0},{0},{0},{0}", bone));
    const Asset asset = file.read().asset;
    CHECK(most_skin_weights(written_as(asset, "a.glb", "godot")) == 5);
    CHECK(most_skin_weights(written_as(asset, "a.glb")) == 5);
    CHECK(
        !loader_support(encode_asset(asset, "a.glb").files[0].content, asset).verdicts[0].obstacles.empty());
    CHECK(has_loss(encode_asset(asset, "a.glb", {"bevy"}).notes, "skin/weights"));
    CHECK(most_skin_weights(compress(asset, {.engine = "three"}).decoded) == 4);
    const VertexSet set = written_as(asset, "a.glb", "bevy").meshes[0].vertex_sets[0];
    CHECK(set.influences == 4);
    CHECK(set.weights[0] == doctest::Approx(5.0 / 14));
}

TEST_CASE("plain output has WebP only for an engine that reads it") {
    const Bitmap skin = painted(8, skin_tone);
    Asset asset = textured_grid(colour_material, {skin});
    asset.images[0] = {"skin", "image/webp", encode_lossless_webp(skin, 100)};
    asset.kept = R"({"extensionsUsed": ["EXT_texture_webp"], "extensionsRequired": ["EXT_texture_webp"],
        "textures": [{"extensions": {"EXT_texture_webp": {"source": 0}}}]})";
    const Asset plain = written_as(asset, "a.glb");
    CHECK(plain.kept == R"({"textures":[{"source":0}]})");
    CHECK(decode_png(plain.images[0].bytes) == skin);
    CHECK(written_as(asset, "a.glb", "three").images[0].bytes == asset.images[0].bytes);
}

TEST_CASE("a shape or a frame in another vertex order is matched by its faces, or refused") {
    std::vector<int> plain(18), shuffled(18);
    std::iota(plain.begin(), plain.end(), 0);
    for (int p = 0; p < 18; ++p) shuffled[p] = (7 * p + 3) % 18;
    const Scratch scratch;
    scratch.write("shapes/neutral.obj", strip_obj(plain, 0));
    scratch.write("frames/f1.obj", strip_obj(plain, 0));
    for (const std::string& text : {strip_obj(shuffled, 0.5F), strip_obj(plain, 0.5F, true)}) {
        scratch.write("shapes/jawOpen.obj", text);
        scratch.write("frames/f2.obj", text);
        const Shape moved =
            flatten(read_asset(scratch / "shapes", {.metres_per_unit = 1}).asset).shapes.at(0).deltas;
        CHECK(std::ranges::count(moved.positions, Vec3{}) == std::ssize(moved.positions) - 1);
        CHECK(PointCache(scratch / "frames").frame(1)[0] == Vec3{0, 0, 0.5F});
    }
    const std::string lost = strip_obj(shuffled, 0.5F, true);
    for (const std::string& text : {lost, lost.substr(0, lost.find('f'))}) {
        scratch.write("shapes/jawOpen.obj", text);
        CHECK(contains(error_of([&] { read_asset(scratch / "shapes"); }), "another order"));
    }
}

TEST_CASE("of Assimp's formats only those that are tested are read") {
    const std::string stl = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
                            "0\nendloop\nendfacet\nendsolid\n";
    CHECK(flatten(read_asset(bytes_of(stl), "a.stl").asset).triangles.size() == 3);
    CHECK(contains(error_of([] {
                       read_asset(bytes_of(std::string("OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n")),
                                  "a.off");
                   }),
                   "not one that morphkit reads"));
}

TEST_CASE("a table of settings whose name starts with a stray sign is refused by its line") {
    const Scratch scratch;
    CHECK(contains(error_of([&] { read_versioned_toml(scratch.write("a.toml", "\n[:a]\n"), 1); }), "line 2"));
}

TEST_CASE("a DAE file tells which nodes are hidden, and whether its shapes are animated") {
    const std::string node =
        "<node id='a'><extra><technique><visibility>0</visibility></technique></extra></node><node id='b'/>";
    const auto with_curve = [&](const std::string& target) {
        return imported::prepare_collada("<COLLADA>" + node + "<channel target='" + target + "'/></COLLADA>",
                                         200);
    };
    CHECK(with_curve("a/transform").hidden_nodes == std::set<std::string>{"a"});
    CHECK(!with_curve("a/transform").animates_shapes);
    CHECK(with_curve("a-weights(0)").animates_shapes);
}
