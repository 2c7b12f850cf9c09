#include "draw/renderer.hpp"

#include <set>

#include <doctest/doctest.h>

#include "draw/label.hpp"
#include "model/generator/head.hpp"
#include "support/assets.hpp"

using namespace morphkit;

namespace {

/// Adds a square that faces +Z.
void add_square(FlatRig& rig, float half_side, float z, int material) {
    const auto first = static_cast<std::uint32_t>(rig.positions.size());
    for (const Vec3 corner : {Vec3{-1, -1, 0}, Vec3{1, -1, 0}, Vec3{1, 1, 0}, Vec3{-1, 1, 0}}) {
        rig.positions.push_back(corner * half_side + Vec3{0, 0, z});
        rig.normals.push_back({0, 0, 1});
    }
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) rig.triangles.push_back(first + corner);
    rig.triangle_materials.insert(rig.triangle_materials.end(), 2, material);
}

int channel_at(const Bitmap& picture, std::size_t x, std::size_t y, std::size_t channel) {
    return picture.rgba[4 * (y * picture.width + x) + channel];
}

Bitmap red_before_green(const std::string& alpha_mode) {
    Asset asset;
    asset.materials = {{"red", R"({"alphaMode":")" + alpha_mode +
                                   R"(","pbrMetallicRoughness":{"baseColorFactor":[1,0,0,1]}})"},
                       {"green", R"({"pbrMetallicRoughness":{"baseColorFactor":[0,1,0,1]}})"}};
    FlatRig rig;
    add_square(rig, 0.1F, 0.001F, 0);
    add_square(rig, 0.265F, 0, 1);
    return Renderer(rig).draw(rig.positions, material_paint(asset, rig), Camera{}, 32);
}

Bitmap labelled(std::string_view text, std::uint32_t width) {
    Bitmap bitmap{width, 26, Bytes(4 * width * 26, 255)};
    draw_label(bitmap, {0, 0, width, 26}, text, {0, 0, 0});
    return bitmap;
}

} // namespace

TEST_CASE("the nearer surface hides the further, unless it is a blended shell") {
    const Bitmap opaque = red_before_green("OPAQUE"), blended = red_before_green("BLEND");
    CHECK(channel_at(opaque, 16, 16, 0) > 200);
    CHECK(channel_at(opaque, 16, 16, 1) < 50);
    CHECK(channel_at(blended, 16, 16, 1) > channel_at(blended, 16, 16, 0));
}

TEST_CASE("an edge that crosses a pixel blends with the backdrop") {
    const Bitmap picture = red_before_green("OPAQUE");
    CHECK(channel_at(picture, 7, 16, 2) < channel_at(picture, 6, 16, 2) - 20);
    CHECK(channel_at(picture, 7, 16, 2) > channel_at(picture, 8, 16, 2) + 20);
}

TEST_CASE("vertex colours blend across a triangle") {
    FlatRig rig;
    add_square(rig, 0.5F, 0, none);
    Paint paint = material_paint({}, rig);
    paint.vertices = {{1, 0, 0}, {0, 0, 1}, {0, 0, 1}, {1, 0, 0}};
    const Bitmap picture = Renderer(rig).draw(rig.positions, paint, Camera{}, 32);
    for (std::size_t x = 1; x < 32; ++x)
        CHECK(channel_at(picture, x, 9, 0) < channel_at(picture, x - 1, 9, 0));
}

TEST_CASE("the frame holds the face of a whole body, whichever way it looks") {
    Asset asset = sample::make_head();
    const Framing alone = frame_motion(flatten(asset));
    CHECK(alone.forward == Vec3{0, 0, 1});
    CHECK(alone.extent > 0.2F);
    CHECK(alone.extent < 0.3F);

    Mesh body = test::grid_asset({"tall"}).meshes[0];
    for (Vec3& position : body.vertex_sets[0].positions) position = position * 8 - Vec3{0, 1.6F, 0};
    asset.scenes[0].roots.push_back(static_cast<int>(asset.nodes.size()));
    asset.nodes.push_back({.mesh = static_cast<int>(asset.meshes.size())});
    asset.meshes.push_back(body);
    CHECK(frame_motion(flatten(asset)).centre == alone.centre);

    asset.nodes[0].transform.rotation = {0, 1, 0, 0};
    CHECK(frame_motion(flatten(asset)).forward == Vec3{0, 0, -1});
}

TEST_CASE("each printable character has a glyph of its own") {
    std::set<Bytes> pictures;
    for (char letter = ' '; letter <= '~'; ++letter) pictures.insert(labelled({&letter, 1}, 26).rgba);
    CHECK(pictures.size() == 95);
    CHECK(labelled("\n", 60) == labelled("?", 60));
}

TEST_CASE("MMD's names are drawn" * doctest::skip(label_font.empty())) {
    const std::set pictures{labelled("あ", 60).rgba, labelled("い", 60).rgba, labelled("右", 60).rgba,
                            labelled("?", 60).rgba};
    CHECK(pictures.size() == 4);
}

TEST_CASE("a long label keeps its end") {
    const std::string stem(5000, 'x');
    CHECK(labelled(stem + "Left", 128) != labelled(stem + "Right", 128));
}

TEST_CASE("a pose drawn over an earlier picture looks as it does when drawn whole") {
    Asset asset;
    asset.materials = {{"red", R"({"pbrMetallicRoughness":{"baseColorFactor":[1,0,0,1]}})"},
                       {"green", R"({"pbrMetallicRoughness":{"baseColorFactor":[0,1,0,1]}})"}};
    FlatRig rig;
    add_square(rig, 0.05F, 0.05F, 0);
    add_square(rig, 0.4F, 0, 1);
    std::vector<Vec3> posed = rig.positions;
    for (Vec3& corner : std::span(posed).first(4)) corner += Vec3{0.21F, -0.17F, 0};
    const Renderer renderer(rig);
    const Paint paint = material_paint(asset, rig);
    constexpr std::uint32_t side_px = 150;
    const auto earlier = renderer.underlay(rig.positions, paint, Camera{}, side_px, {});
    const Bitmap whole = renderer.draw(posed, paint, Camera{}, side_px);
    const Bitmap over = renderer.draw(posed, paint, Camera{}, side_px, {}, earlier.get());
    CHECK(whole.rgba != renderer.draw(rig.positions, paint, Camera{}, side_px).rgba);
    int worst = 0;
    for (std::size_t i = 0; i < whole.rgba.size(); ++i)
        worst = std::max(worst, std::abs(whole.rgba[i] - over.rgba[i]));
    CHECK(worst <= 1);
}
