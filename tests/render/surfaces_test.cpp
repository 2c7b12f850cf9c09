#include <doctest/doctest.h>

#include "draw/renderer.hpp"
#include "face/portrait.hpp"
#include "morphkit/textures.hpp"
#include "support/textures.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

/// Red and nearly opaque on the left, green and faint on the right.
Asset two_tone(const std::string& properties) {
    return textured_grid(
        "{" + properties +
            R"("extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})",
        {painted(64, [](int x, int) {
            return x < 32 ? Texel{200, 0, 0, 230} : Texel{0, 100, 0, 64};
        })});
}

Texel seen_at(const Asset& asset, std::size_t column, bool is_clay = false) {
    const Portrait portrait = portrait_of(asset, {}, is_clay);
    const Bitmap picture =
        Renderer(portrait.rig).draw(portrait.rig.positions, portrait.paint, {.extent = 0.25F}, 40);
    const std::uint8_t* pixel = &picture.rgba[4 * (20 * 40 + column)];
    return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

} // namespace

TEST_CASE("a base colour is drawn opaque, masked or blended as its material says, unless it is clay") {
    const Texel backdrop = seen_at(two_tone(""), 0);
    CHECK(seen_at(two_tone(""), 12) == Texel{200, 0, 0, 255});
    CHECK(seen_at(two_tone(""), 28)[1] == doctest::Approx(100).epsilon(0.02));
    CHECK(seen_at(two_tone(R"("alphaMode": "MASK",)"), 12) == Texel{200, 0, 0, 255});
    CHECK(seen_at(two_tone(R"("alphaMode": "MASK",)"), 28) == backdrop);
    CHECK(seen_at(two_tone(R"("alphaMode": "BLEND",)"), 28)[0] ==
          doctest::Approx(0.75 * backdrop[0]).epsilon(0.02));
    CHECK(seen_at(two_tone(""), 12, true)[1] > 100);
}

TEST_CASE("each format that compress writes is drawn") {
    for (const TextureFormat format : {TextureFormat::webp, TextureFormat::jpeg}) {
        Asset asset = textured_grid(colour_material, {painted(128, skin_tone)});
        const Texel before = seen_at(asset, 12);
        compress_textures(asset, {format});
        REQUIRE(asset.images[0].mime_type != "image/png");
        for (std::size_t k = 0; k < 3; ++k) CHECK(std::abs(seen_at(asset, 12)[k] - before[k]) < 8);
    }
}

TEST_CASE("stored normals shade the picture where they are given") {
    const Portrait portrait = portrait_of(grid_asset());
    const auto brightness = [&](Vec3 normal) {
        return Renderer(portrait.rig)
            .draw(portrait.rig.positions, portrait.paint, {.extent = 0.1F}, 32,
                  std::vector(portrait.rig.positions.size(), normal))
            .rgba[4 * (16 * 32 + 16)];
    };
    CHECK(brightness({0, 0, 1}) > brightness({0, -1, 0}) + 40);
}
