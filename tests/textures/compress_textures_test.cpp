#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "io/images/decode.hpp"
#include "morphkit/compress.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"
#include "support/textures.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

constexpr TextureOptions automatic{TextureFormat::automatic};

/// Over the columns left of `end`.
double psnr_db(const Bitmap& a, const Bitmap& b, std::size_t end) {
    double sum = 0, count = 0;
    for (std::size_t at = 0; at < a.rgba.size(); ++at) {
        if (at % 4 == 3 || at / 4 % a.width >= end) continue;
        sum += std::pow(a.rgba[at] - b.rgba[at], 2);
        ++count;
    }
    return 10 * std::log10(255 * 255 * count / sum);
}

Texel noise(int x, int y) {
    const unsigned bits = unsigned(x * 7919 + y * 104729) * 2654435761U * unsigned(x * y + 1);
    return {int(bits >> 24), int(bits >> 16 & 255), int(bits >> 8 & 255), 255};
}

} // namespace

TEST_CASE("each format comes near the bound from above, and a looser bound gives a smaller file") {
    const Bitmap source = painted(128, skin_tone);
    for (const auto& [format, mime_type] :
         {std::pair{TextureFormat::webp, "image/webp"}, {TextureFormat::jpeg, "image/jpeg"}}) {
        std::size_t bytes = encode_png(source).size();
        for (const double bound_db : {38.0, 32.0}) {
            Asset asset = textured_grid(colour_material, {source});
            const ImageReport report =
                compress_textures(asset, {.format = format, .min_psnr_db = bound_db}).at(0);
            CHECK(asset.images[0].mime_type == mime_type);
            CHECK(psnr_db(source, decode_image(asset.images[0].bytes), 128) >= bound_db);
            CHECK(report.psnr_db.value() < bound_db + 2);
            CHECK(asset.images[0].bytes.size() < bytes);
            CHECK(contains(asset.kept, "EXT_texture_webp") == (format == TextureFormat::webp));
            bytes = asset.images[0].bytes.size();
        }
    }
}

TEST_CASE("texels that no triangle uses cost nothing, except in a VRM, which may scroll to them") {
    const Bitmap source =
        painted(128, [](int x, int y) { return x < 64 || x > 125 ? skin_tone(x, y) : noise(x, y); });
    Asset asset = textured_grid(colour_material, {source});
    std::vector<float>& uvs = asset.meshes[0].vertex_sets[0].attributes[0].values;
    for (std::size_t at = 0; at < uvs.size(); at += 2) uvs[at] *= 0.45F;
    Asset vrm = asset;
    make_vrm(vrm, 1);
    compress_textures(asset, automatic);
    compress_textures(vrm, automatic);
    CHECK(psnr_db(source, decode_image(asset.images[0].bytes), 57) >= 36);
    CHECK(psnr_db(source, decode_image(vrm.images[0].bytes), 128) >= 36);
    CHECK(5 * asset.images[0].bytes.size() < vrm.images[0].bytes.size());
}

TEST_CASE("a mask keeps its coverage exactly, and alpha that nothing reads is dropped") {
    const Bitmap source = painted(128, [](int x, int y) {
        Texel texel = skin_tone(x, y);
        texel[3] = (2 * x + y) % 256;
        return texel;
    });
    Asset masked = textured_grid(
        R"({"alphaMode": "MASK", "alphaCutoff": 0.3, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})",
        {source});
    Asset opaque = textured_grid(colour_material, {source});
    REQUIRE(compress_textures(masked, automatic).at(0).psnr_db);
    compress_textures(opaque, {TextureFormat::jpeg});
    CHECK(opaque.images[0].mime_type == "image/jpeg");
    const Bitmap result = decode_image(masked.images[0].bytes);
    std::size_t flipped = 0;
    for (std::size_t at = 3; at < source.rgba.size(); at += 4)
        flipped += (source.rgba[at] / 255.0 < 0.3) != (result.rgba[at] / 255.0 < 0.3);
    CHECK(flipped == 0);
}

TEST_CASE("flat images become factors, copies merge, and the other textures are renumbered") {
    const Bitmap detail = painted(64, skin_tone);
    Asset asset = textured_grid(
        R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "baseColorFactor": [0.5, 1, 1, 1], "metallicRoughnessTexture": {"index": 1}},
            "normalTexture": {"index": 2}, "emissiveTexture": {"index": 3}, "emissiveFactor": [1, 1, 1]})",
        {painted(8,
                 [](int, int) {
                     return Texel{255, 188, 0, 255};
                 }),
         painted(8,
                 [](int x, int) {
                     return Texel{30 * x, 51, 0, 255};
                 }),
         painted(8,
                 [](int, int) {
                     return Texel{128, 128, 255, 255};
                 }),
         detail, detail});
    asset.materials.push_back({"twin", R"({"emissiveTexture": {"index": 4}, "emissiveFactor": [1, 1, 1]})"});
    compress_textures(asset, automatic);
    CHECK(asset.images.size() == 1);
    const Json material = parse_kept(asset.materials[0].kept), textures = parse_kept(asset.kept)["textures"];
    const Json& pbr = material["pbrMetallicRoughness"];
    CHECK(pbr["baseColorFactor"][0] == 0.5);
    CHECK(pbr["baseColorFactor"][1].get<double>() == doctest::Approx(0.503).epsilon(0.01));
    CHECK(pbr["roughnessFactor"] == 0.2);
    CHECK(pbr["metallicFactor"] == 0);
    CHECK(!material.contains("normalTexture"));
    CHECK(material["emissiveTexture"]["index"] == 0);
    CHECK(parse_kept(asset.materials[1].kept)["emissiveTexture"]["index"] == 1);
    CHECK(textures[1]["extensions"]["EXT_texture_webp"]["source"] == 0);
}

TEST_CASE("a normal map is held in degrees") {
    Asset asset = textured_grid(R"({"normalTexture": {"index": 0}})", {painted(128, [](int x, int y) {
                                    return Texel{skin_tone(x, y)[0] - 52, skin_tone(y, x)[1], 240, 255};
                                })});
    const ImageReport report =
        compress_textures(asset, {.format = TextureFormat::automatic, .max_normal_error_deg = 2}).at(0);
    CHECK(report.normal_error_deg.value() <= 2);
    CHECK(report.normal_error_deg.value() > 1);
    CHECK(!report.psnr_db);
}

TEST_CASE("no image grows, unless the engine cannot read it as it is") {
    Asset asset = textured_grid(colour_material, {painted(128, skin_tone)});
    compress_textures(asset, {.format = TextureFormat::webp, .min_psnr_db = 25});
    const Bytes small = asset.images[0].bytes;
    compress_textures(asset, {.format = TextureFormat::automatic, .min_psnr_db = 60});
    CHECK(asset.images[0].bytes == small);

    CHECK(contains(error_of([&] { compress(asset, {.engine = "unity"}); }), "TextureFormat::automatic"));
    const Compressed converted = compress(asset, {.engine = "unity", .textures = automatic});
    CHECK(converted.decoded.images[0].mime_type == "image/jpeg");
    CHECK(!contains(as_text(converted.glb), "EXT_texture_webp"));
}

TEST_CASE("a size limit alone keeps the format") {
    Asset asset = textured_grid(colour_material, {painted(128, skin_tone)});
    const ImageReport report = compress_textures(asset, {.max_size = 64}).at(0);
    CHECK(report.after.mime_type == "image/png");
    CHECK(decode_image(asset.images[0].bytes).width == 64);
    CHECK(report.psnr_db.value() > 30);
}

TEST_CASE("under a size budget the face keeps its texels longest, and the geometry is spared") {
    const auto grainy = [](int x, int y) { return noise(x / 3, y / 3); };
    Asset asset = textured_grid(
        colour_material, {painted(256, grainy), painted(256, [&](int x, int y) { return grainy(y, x); })});
    asset.materials.push_back({"shirt", R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}})"});
    Mesh shirt = asset.meshes[0];
    shirt.targets.clear();
    shirt.vertex_sets[0].shapes.clear();
    shirt.primitives[0].material = 1;
    asset.meshes.push_back(shirt);
    asset.nodes.push_back({.name = "shirt", .mesh = 1});
    asset.scenes[0].roots.push_back(1);
    const std::size_t whole = compress(asset, {.textures = automatic}).glb.size();
    const Compressed fitted = compress(asset, {.max_size_bytes = whole * 7 / 10, .textures = automatic});
    CHECK(fitted.fits);
    CHECK(fitted.images.at(0).after.width == 256);
    CHECK(fitted.images.at(1).after.width < 256);
    CHECK(fitted.budget_mm <= 0.1);
}

TEST_CASE("the estimate of the saving is near the saving") {
    Asset asset = textured_grid(colour_material, {painted(512, skin_tone)});
    const auto estimate = double(estimate_texture_saving(asset).bytes);
    const ImageReport report = compress_textures(asset, automatic).at(0);
    CHECK(estimate == doctest::Approx(double(report.before.bytes - report.after.bytes)).epsilon(0.1));
}
