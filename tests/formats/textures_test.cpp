#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "io/fbx/read_fbx.hpp"
#include "io/images/decode.hpp"
#include "io/images/image_info.hpp"
#include "support/fbx.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

std::string bytes(std::initializer_list<int> values) {
    std::string text;
    for (const int value : values) text += static_cast<char>(value);
    return text;
}

/// One pixel wide and two high.
std::string tga(int type, int depth, int flags, const std::string& data) {
    return bytes({0, 0, type, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, depth, flags}) + data;
}

std::string bmp(int depth, const std::string& palette, const std::string& rows) {
    return "BM" + std::string(8, 0) + bytes({54 + static_cast<int>(palette.size()),
                                             0,
                                             0,
                                             0,
                                             40,
                                             0,
                                             0,
                                             0,
                                             1,
                                             0,
                                             0,
                                             0,
                                             2,
                                             0,
                                             0,
                                             0,
                                             1,
                                             0,
                                             depth,
                                             0}) +
           std::string(24, 0) + palette + rows;
}

/// One block of middle grey: each Huffman table has one code, for "no change" and "no more".
std::string grey_jpeg() {
    const auto table = [](int id) { return bytes({0xFF, 0xC4, 0, 20, id, 1}) + std::string(16, 0); };
    return bytes({0xFF, 0xD8, 0xFF, 0xDB, 0, 67, 0}) + std::string(64, 1) +
           bytes({0xFF, 0xC0, 0, 11, 8, 0, 2, 0, 1, 1, 1, 0x11, 0}) + table(0) + table(0x10) +
           bytes({0xFF, 0xDA, 0, 8, 1, 1, 0, 0, 63, 0, 0x3F, 0xFF, 0xD9});
}

const Bitmap red_over_blue{1, 2, {255, 0, 0, 255, 0, 0, 255, 255}};
const std::string red_over_blue_tga = tga(2, 24, 0, bytes({255, 0, 0, 0, 0, 255}));

/// A square whose material has a texture on each of these properties.
FbxText textured(const std::vector<std::pair<std::string, std::string>>& files,
                 const std::string& uvs = "0,0,1,0,1,1,0,1", const std::string& more = "") {
    FbxText file;
    const int model = file.model("Head");
    file.square(
        model,
        "LayerElementUV: 0 {\nMappingInformationType: \"ByVertice\"\nReferenceInformationType: \"Direct\"\n" +
            FbxText::array("UV", uvs) + "}\n" + more);
    const int material = file.add("Material", "Hair", "", "", model);
    for (const auto& [property, path] : files)
        file.add("Texture", "", "", "RelativeFilename: \"" + path + "\"\n", material, property);
    return file;
}

Loaded read_in(const fs::path& folder, const FbxText& file, const ReadOptions& options = {}) {
    return read_fbx(bytes_of(file.text()), folder / "head.fbx", options);
}

} // namespace

TEST_CASE("TGA and BMP are decoded in their common forms, and refused when cut short") {
    for (const std::string& file :
         {red_over_blue_tga, tga(2, 32, 0x20, bytes({0, 0, 255, 0, 255, 0, 0, 0})),
          tga(10, 16, 0, bytes({0x80, 31, 0, 0, 0, 0x7C})), bmp(24, "", bytes({255, 0, 0, 0, 0, 0, 255, 0})),
          bmp(1, bytes({255, 0, 0, 0, 0, 0, 255, 0}), bytes({0, 0, 0, 0, 0x80, 0, 0, 0}))}) {
        CHECK(decode_image(bytes_of(file)) == red_over_blue);
        for (std::size_t size = 0; size < file.size(); ++size)
            CHECK(!error_of([&] { decode_image(bytes_of(file).first(size)); }).empty());
    }
}

TEST_CASE("an image's size comes from its header") {
    const std::string webp = "RIFF....WEBPVP8X" + std::string(8, 0) + bytes({0, 0, 0, 1, 0, 0});
    const std::string ktx = "\xABKTX 20\xBB" + std::string(12, 0) + bytes({1, 0, 0, 0, 2, 0, 0, 0});
    for (const std::string& file :
         {std::string(as_text(encode_png(red_over_blue))), grey_jpeg(), webp, ktx}) {
        const ImageInfo info = image_info(bytes_of(file)).value_or(ImageInfo{});
        CHECK(info.width == 1);
        CHECK(info.height == 2);
    }
    CHECK(!image_info(bytes_of(red_over_blue_tga)));
}

TEST_CASE("a texture is found whatever its path and letter case, and TGA becomes PNG") {
    for (const char* place : {"in/SKIN.TGA", "in/head.fbm/skin.tga", "in/Textures/Skin.tga",
                              "in/Maps4K/skin.tga", "library/deep/er/skin.tga"}) {
        const Scratch scratch;
        scratch.write(place, red_over_blue_tga);
        const Loaded loaded =
            read_in(scratch / "in", textured({{"DiffuseColor", R"(D:\work\maps4k\Skin.tga)"}}),
                    {.texture_folders = {scratch / "library"}});
        REQUIRE_MESSAGE(loaded.asset.images.size() == 1, place);
        CHECK(decode_png(loaded.asset.images[0].bytes) == red_over_blue);
        CHECK(loaded.sources.size() == 2);
        CHECK(!contains(loaded.asset.materials[0].kept, "alphaMode"));
    }
}

TEST_CASE("a texture outside the folder is missing, unless the root allows it") {
    const Scratch scratch;
    scratch.write("in/other", "");
    for (const std::string& path :
         {std::string("../skin.tga"), scratch.write("skin.tga", red_over_blue_tga).string()}) {
        const FbxText file = textured({{"DiffuseColor", path}});
        CHECK(has_note(read_in(scratch / "in", file), "texture/missing"));
        CHECK(read_in(scratch / "in", file, {.root = scratch.path()}).asset.images.size() == 1);
    }
}

TEST_CASE("an opacity map goes into the alpha of the colour, even a JPEG's") {
    const Scratch scratch;
    scratch.write("hair.jpg", grey_jpeg());
    const FbxText file = textured({{"DiffuseColor", "hair.jpg"}, {"TransparentColor", "mask.tga"}});
    // Without the map there is no alpha to blend by.
    CHECK(!contains(read_in(scratch.path(), file).asset.materials[0].kept, "BLEND"));
    scratch.write("mask.tga", tga(3, 8, 0x20, bytes({10, 200})));
    const Asset asset = read_in(scratch.path(), file).asset;
    REQUIRE(asset.images.size() == 1);
    CHECK(decode_png(asset.images[0].bytes).rgba == Bytes{128, 128, 128, 10, 128, 128, 128, 200});
    CHECK(contains(asset.materials[0].kept, "BLEND"));
}

TEST_CASE("an embedded texture is unpacked, and its own alpha counts") {
    FbxText file = textured({});
    const int texture = file.add("Texture", "", "", "", 103, "DiffuseColor");
    // A 32-bit TGA: half-clear blue below opaque red.
    file.add("Video", "", "Clip", "Content: ,\n \"AAACAAAAAAAAAAAAAQACACAA\",\n \"/wAAgAAA//8=\"\n", texture);
    const Asset asset = file.read().asset;
    CHECK(decode_png(asset.images.at(0).bytes).rgba == Bytes{255, 0, 0, 255, 0, 0, 255, 128});
    CHECK(contains(asset.materials[0].kept, "BLEND"));
}

TEST_CASE("a texture that cannot be read or placed is a loss") {
    const Scratch scratch;
    scratch.write("skin.tga", "not an image at all");
    scratch.write("bump.jpg", grey_jpeg());
    const Loaded loaded =
        read_in(scratch.path(), textured({{"DiffuseColor", "skin.tga"}, {"Bump", "bump.jpg"}}));
    CHECK(loaded.asset.images.empty());
    CHECK(has_note(loaded, "texture/unreadable"));
    CHECK(has_note(loaded, "material/texture"));
}

TEST_CASE("alpha counts only where triangles lie, and never blends the skin") {
    const Scratch scratch;
    const auto mode_of = [&](const Bytes& alphas, const std::string& uvs, bool has_shape) {
        Bitmap bitmap{static_cast<std::uint32_t>(alphas.size()), 1};
        for (const std::uint8_t alpha : alphas) bitmap.rgba.insert(bitmap.rgba.end(), {200, 150, 120, alpha});
        scratch.write("atlas.png", as_text(encode_png(bitmap)));
        FbxText file = textured({{"DiffuseColor", "atlas.png"}}, uvs);
        if (has_shape)
            file.shape(file.channel(file.add("Deformer", "", "BlendShape", "", 102), "jawOpen"), "jawOpen",
                       "0,1,2,3", "0,0,1,0,0,1,0,0,1,0,0,1");
        return parse_kept(read_in(scratch.path(), file).asset.materials.at(0).kept)
            .value("alphaMode", "OPAQUE");
    };
    const std::string left = "0,0,0.5,0,0.5,1,0,1", all = "0,0,1,0,1,1,0,1";
    CHECK(mode_of({255, 255, 100, 0}, left, false) == "OPAQUE");
    CHECK(mode_of({255, 255, 100, 0}, all, false) == "BLEND");
    CHECK(mode_of({255, 255, 0, 0}, all, false) == "MASK");
    CHECK(mode_of({255, 255, 100, 0}, all, true) == "MASK");
    CHECK(mode_of({90, 120, 100, 200}, all, true) == "OPAQUE");
}

TEST_CASE("each UDIM tile gets a material with its own image") {
    const Scratch scratch;
    scratch.write("skin.1001.tga", red_over_blue_tga);
    scratch.write("skin.1012.jpg", grey_jpeg());
    for (const char* name : {"skin.<UDIM>.tga", "skin.1001.tga"}) {
        const Asset asset =
            read_in(scratch.path(), textured({{"DiffuseColor", name}}, "0,0,0,0,1,1,3,3")).asset;
        REQUIRE(asset.materials.size() == 2);
        CHECK(asset.images.at(1).name == "skin.1012");
        CHECK(asset.meshes[0].primitives.size() == 2);
    }
}

TEST_CASE("vertex colours become linear, and dark ones do not blacken a texture") {
    const auto colours = [](const std::string& rgba) {
        return "LayerElementColor: 0 {\nMappingInformationType: \"AllSame\"\n" +
               FbxText::array("Colors", rgba) + "}\n";
    };
    const Attribute plain =
        textured({}, "0,0", colours("0.5,0,1,0.5")).read().asset.meshes[0].vertex_sets[0].attributes.back();
    CHECK(plain.semantic == "COLOR_0");
    CHECK(plain.values[0] == doctest::Approx(0.214).epsilon(0.001));
    CHECK(plain.values[3] == 0.5F);
    const Loaded masked = textured({{"DiffuseColor", "skin.png"}}, "0,0", colours("1,0,0,1")).read();
    CHECK(masked.asset.meshes[0].vertex_sets[0].attributes.back().semantic == "_COLOR_0");
    CHECK(has_note(masked, "material/vertex-colours"));
}

TEST_CASE("each program's shader gives the same material") {
    using Values = std::vector<std::pair<std::string, std::string>>;
    for (const Values& values : {Values{{"DiffuseColor", "1,0.5,0"},
                                        {"DiffuseFactor", "0.5"},
                                        {"TransparencyFactor", "0.25"},
                                        {"EmissiveColor", "0,0,0.5"},
                                        {"ShininessExponent", "510"}},
                                 Values{{"Maya|baseColor", "1,0.5,0"},
                                        {"Maya|base", "0.5"},
                                        {"Maya|opacity", "0.75,0.75,0.75"},
                                        {"Maya|emissionColor", "0,0,1"},
                                        {"Maya|emission", "0.5"},
                                        {"Maya|specularRoughness", "0.25"}},
                                 Values{{"3dsMax|Parameters|base_color", "0.5,0.25,0"},
                                        {"3dsMax|Parameters|transparency", "0.25"},
                                        {"3dsMax|Parameters|emit_color", "0,0,1"},
                                        {"3dsMax|Parameters|emission", "0.5"},
                                        {"3dsMax|Parameters|roughness", "0.75"},
                                        {"3dsMax|Parameters|roughness_inv", "1"}}}) {
        FbxText file;
        const int model = file.model("Head");
        file.square(model);
        std::string properties;
        for (const auto& [name, value] : values) properties += FbxText::property(name, value);
        file.add("Material", "Skin", "", "Properties70: {\n" + properties + "}\n", model);
        CHECK(file.read().asset.materials.at(0).kept ==
              R"({"alphaMode":"BLEND","doubleSided":true,"emissiveFactor":[0,0,0.5],"pbrMetallicRoughness":)"
              R"({"baseColorFactor":[0.5,0.25,0,0.75],"metallicFactor":0,"roughnessFactor":0.25}})");
    }
}

TEST_CASE("an image knows its roles, and is not converted for a job that does not look at it") {
    const Scratch scratch;
    scratch.write("normal.tga", tga(2, 24, 0, bytes({255, 128, 128, 255, 128, 128})));
    scratch.write("skin.tga", "no image");
    const FbxText file = textured({{"3dsMax|Parameters|bump_map", "normal.tga"},
                                   {"EmissiveColor", "normal.tga"},
                                   {"DiffuseColor", "skin.tga"}});
    CHECK(read_in(scratch.path(), file).asset.images.at(0).roles ==
          std::vector{ImageRole::emissive, ImageRole::normal});
    const Loaded unconverted = read_in(scratch.path(), file, {.convert_images = false});
    CHECK(has_note(unconverted, "texture/unreadable"));
    CHECK(unconverted.asset.images.at(0).mime_type.empty());
}
