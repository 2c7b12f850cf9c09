#include <doctest/doctest.h>

#include <algorithm>

#include "base/core/json.hpp"
#include "io/images/decode.hpp"
#include "io/materials/texture_uses.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/visibility.hpp"
#include "model/rig/vrm.hpp"
#include "morphkit/animate.hpp"
#include "morphkit/audit.hpp"
#include "morphkit/compress.hpp"
#include "morphkit/diff.hpp"
#include "ops/compress/merge/merge.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"
#include "support/textures.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

std::string merge_notes(Asset& asset) {
    std::string text;
    for (const Note& note : merge_meshes(asset, 4096, {})) text += note.message + "\n";
    return text;
}

/// Sums of the posed corners, which no merging or reordering changes.
Vec3d corner_sum(const Asset& asset, const Pose& pose) {
    const FlatRig rig = flatten(asset, pose);
    const std::vector<Vec3> posed = morphed_positions(rig, shape_weights(rig, pose));
    Vec3d sum;
    for (const std::uint32_t v : rig.triangles) sum += Vec3d{posed[v].x, posed[v].y, posed[v].z};
    return sum;
}

/// Two textured grids, the second on a material of its own with a grey factor and a roughness of one half.
Asset two_grids() {
    Asset asset = textured_grid(colour_material, {painted(32,
                                                          [](int x, int) {
                                                              return Texel{8 * x, 0, 0, 255};
                                                          }),
                                                  painted(64, [](int, int y) {
                                                      return Texel{0, 4 * y, 255, 255};
                                                  })});
    remove_shape(asset, "*");
    asset.materials.push_back(
        {"second",
         R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 1}, "baseColorFactor": [1, 1, 0.2158, 1], "roughnessFactor": 0.5}})"});
    asset.meshes.push_back(asset.meshes[0]);
    asset.meshes[1].primitives[0].material = 1;
    asset.nodes.push_back({.name = "Second", .transform = {.translation = {0, 0, 5}}, .mesh = 1});
    for (Scene& scene : asset.scenes) scene.roots.push_back(static_cast<int>(asset.nodes.size()) - 1);
    return asset;
}

} // namespace

TEST_CASE("a merged head has few draws, the same motion and about the same morph memory") {
    const Asset rig =
        animate(head(), {{"take", {0, 1}, {{"jawOpen", {0, 0.8F}}, {"eyeBlinkLeft", {1, 0}}}}}).asset;
    Asset merged = rig;
    CHECK(merge_notes(merged) == "");
    CHECK(draw_calls_of(merged) <= 3);
    const auto morph_bytes = [](Asset asset) {
        for (Mesh& mesh : asset.meshes) unshare_vertex_sets(mesh);
        return double(audit(asset, {.quick = true}).gpu_bytes.at("three"));
    };
    CHECK(morph_bytes(merged) <= 1.15 * morph_bytes(rig));
    const Diff changes = diff(rig, merged);
    CHECK(changes.shapes.size() == 52);
    CHECK(changes.max_mm < 0.002);
    CHECK(length(corner_sum(merged, pose_at(merged, merged.clips.at(0), 0.5)) -
                 corner_sum(rig, pose_at(rig, rig.clips[0], 0.5))) < 1e-3);
    CHECK(faults_of(merged) == "");
}

TEST_CASE("an atlas shows each vertex the colour and the roughness that it had") {
    Asset asset = two_grids();
    const std::vector<float> old_uvs = asset.meshes[0].vertex_sets[0].attributes.at(0).values;
    CHECK(merge_notes(asset) == "");
    REQUIRE(draw_calls_of(asset) == 1);
    REQUIRE(asset.materials.size() == 1);
    REQUIRE(asset.images.size() == 2);
    const VertexSet& set = asset.meshes[0].vertex_sets[0];
    const std::vector<float>& uvs = find_attribute(set.attributes, "TEXCOORD_0")->values;
    const Bitmap colour = decode_image(asset.images[0].bytes),
                 roughness = decode_image(asset.images[1].bytes);
    for (std::size_t v = 0; v < set.positions.size(); ++v) {
        const std::size_t old = v % (old_uvs.size() / 2);
        if (std::max(old_uvs[2 * old], old_uvs[2 * old + 1]) > 0.99F ||
            std::min(old_uvs[2 * old], old_uvs[2 * old + 1]) < 0.01F)
            continue;
        const std::size_t at = 4 * (std::size_t(uvs[2 * v + 1] * float(colour.height)) * colour.width +
                                    std::size_t(uvs[2 * v] * float(colour.width)));
        const bool is_second = set.positions[v].z > 2.5F;
        CHECK(std::abs(float(colour.rgba[at + (is_second ? 1 : 0)]) -
                       256 * old_uvs[2 * old + (is_second ? 1 : 0)]) <= 8);
        CHECK(colour.rgba[at + 2] == (is_second ? 128 : 0));
        CHECK(roughness.rgba[at + 1] == (is_second ? 128 : 255));
    }
}

TEST_CASE("what cannot be merged is left, and named") {
    Asset tiled = two_grids(), moved = two_grids();
    for (float& uv : tiled.meshes[1].vertex_sets[0].attributes[0].values) uv *= 4;
    CHECK(contains(merge_notes(tiled), "\"Second\" keeps its own material, since its texture is tiled"));
    CHECK(draw_calls_of(tiled) == 2);
    moved.clips.push_back({"Slide",
                           {{.node = static_cast<int>(moved.nodes.size()) - 1,
                             .property = Property::translation,
                             .times = {0},
                             .width = 3,
                             .values = {1, 2, 3}}}});
    CHECK(contains(merge_notes(moved), "\"Second\" is left alone, since a clip moves it alone"));
    CHECK(draw_calls_of(moved) == 2);
}

TEST_CASE("default weights and a VRM's binds follow a merge") {
    for (const int version : {0, 1}) {
        Asset rig = head();
        make_vrm(rig, version);
        VrmExpression gape{"Gape"};
        for (int m = 0; m < std::ssize(rig.meshes); ++m) {
            for (Primitive& primitive : rig.meshes[m].primitives) primitive.material = 0;
            for (int t = 0; t < std::ssize(rig.meshes[m].targets); ++t) {
                if (rig.meshes[m].targets[t].name == "jawOpen") gape.binds.push_back({m, t, 0.5F});
                if (rig.meshes[m].targets[t].name == "browInnerUp")
                    rig.meshes[m].targets[t].default_weight = 0.3F;
            }
        }
        set_vrm_expression(rig, gape);
        Asset merged = rig;
        merge_notes(merged);
        CHECK(draw_calls_of(merged) < draw_calls_of(rig));
        const auto played = [](const Asset& asset) {
            Pose pose = default_pose(asset);
            const VrmExpression expression = vrm_expressions(asset).at(0);
            for (const VrmBind& bind : expression.binds)
                for (const int node : drawn_nodes(asset))
                    if (asset.nodes[node].mesh == bind.mesh)
                        pose.weights[node].at(bind.target) += bind.weight;
            return corner_sum(asset, pose);
        };
        CHECK(length(played(merged) - played(rig)) < 1e-3);
    }
}

TEST_CASE("compress does the least that meets a budget, or says what would") {
    const CompressOptions quick{.effort = Effort::fast};
    const auto within = [&](const Budgets& budgets) {
        CompressOptions options = quick;
        options.budgets = budgets;
        return compress(head(), options);
    };
    CHECK(within({.draw_calls = 100}).glb == compress(head(), quick).glb);
    CHECK(within({.draw_calls = 3}).draw_calls <= 3);
    const Compressed missed = within({.gpu_bytes = 1000});
    CHECK(!missed.fits);
    CHECK(contains(missed.missed_budgets.at(0), "fewer shapes"));
}

TEST_CASE("primitives that share vertices each get their own, so three.js holds the targets once") {
    Asset rig = head();
    Mesh& skin = rig.meshes[mesh_index(rig, "Head")];
    const auto morph_bytes = [](const Asset& asset) {
        return audit(compress(asset, {.effort = Effort::fast}).decoded, {.quick = true})
            .gpu_bytes.at("three");
    };
    const std::uint64_t whole = morph_bytes(rig);
    Primitive half = skin.primitives[0];
    const std::size_t cut = half.indices.size() / 6 * 3;
    half.indices.resize(cut);
    skin.primitives[0].indices.erase(skin.primitives[0].indices.begin(),
                                     skin.primitives[0].indices.begin() + static_cast<std::ptrdiff_t>(cut));
    skin.primitives.push_back(half);
    CHECK(double(morph_bytes(rig)) < 1.1 * double(whole));
}
