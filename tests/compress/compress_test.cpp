#include <doctest/doctest.h>

#include <algorithm>

#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"
#include "io/gltf/meshopt_codec.hpp"
#include "io/gltf/read_gltf.hpp"
#include "io/gltf/write_gltf.hpp"
#include "model/generator/head.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/shapes.hpp"
#include "morphkit/compress.hpp"
#include "support/assets.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

std::vector<Codec> codecs() {
    std::vector all{Codec::meshopt, Codec::draco, Codec::uncoded, Codec::predictive};
    if (gltf::has_khr_meshopt()) all.push_back(Codec::meshopt_khr);
    return all;
}

/// For each vertex, its world position at rest and then under each shape.
std::vector<std::vector<Vec3>> tracks_of(const Asset& asset) {
    const FlatRig rig = flatten(asset);
    std::vector<std::vector<Vec3>> tracks(rig.positions.size());
    for (std::size_t v = 0; v < tracks.size(); ++v) tracks[v].assign(rig.shapes.size() + 1, rig.positions[v]);
    for (std::size_t s = 0; s < rig.shapes.size(); ++s) {
        const Shape& shape = rig.shapes[s].deltas;
        for (std::size_t i = 0; i < shape.vertices.size(); ++i)
            tracks[shape.vertices[i]][s + 1] += shape.positions[i];
    }
    return tracks;
}

/// The output's track nearest to each of the input's, found by search rather than by trusting any order.
struct Pairing {
    std::vector<std::vector<Vec3>> tracks;
    double worst_mm = 0;
};

Pairing pair_up(const Asset& input, const Bytes& glb) {
    const auto outputs = tracks_of(read_gltf(glb).asset);
    Pairing pairing;
    for (const std::vector<Vec3>& track : tracks_of(input)) {
        std::pair<float, std::size_t> best{1e9F, 0};
        for (std::size_t v = 0; v < outputs.size(); ++v) {
            float worst = 0;
            for (std::size_t s = 0; s < track.size() && worst < best.first; ++s)
                worst = std::max(worst, length(track[s] - outputs[v][s]));
            best = std::min(best, {worst, v});
        }
        pairing.tracks.push_back(outputs[best.second]);
        pairing.worst_mm = std::max(pairing.worst_mm, mm_per_metre * best.first);
    }
    return pairing;
}

/// Two meshes with the same vertices. "part" moves only the first; "meet" brings its vertex 0 onto vertex 1.
Asset touching_sheets() {
    std::vector<std::string> names{"part", "meet"};
    for (int i = 0; i < 30; ++i) names.push_back("both" + std::to_string(i));
    Asset asset = test::grid_asset(names, 9);
    VertexSet& set = asset.meshes[0].vertex_sets[0];
    set.shapes[1] = {.vertices = {0}, .positions = {set.positions[1] - set.positions[0]}};
    asset.meshes.push_back(asset.meshes[0]);
    asset.meshes[1].vertex_sets[0].shapes[0] = asset.meshes[1].vertex_sets[0].shapes[1] = {};
    std::ranges::reverse(asset.meshes[1].primitives[0].indices);
    asset.nodes.push_back({.mesh = 1});
    asset.scenes[0].roots.push_back(1);
    return asset;
}

} // namespace

TEST_CASE("random rigs stay inside the budget with every codec and effort") {
    for (unsigned seed = 0; seed < 36; ++seed) {
        const Asset asset = test::random_rig(seed);
        const CompressOptions options{.max_error_mm = std::array{0.01, 0.1, 0.5, 0.03}[seed % 4],
                                      .max_normal_error_deg = std::array{0.2, 1.0, 2.0, 8.0, 0.0}[seed % 5],
                                      .effort = static_cast<Effort>(seed / 3 % 3),
                                      .keep_transforms = seed % 7 == 0};
        for (const Codec codec : codecs()) {
            CAPTURE(seed);
            CAPTURE(static_cast<int>(codec));
            CompressOptions with_codec = options;
            with_codec.codec = codec;
            const Compressed compressed = compress(asset, with_codec);
            const double measured = pair_up(asset, compressed.glb).worst_mm;
            CHECK(measured <= *options.max_error_mm + 0.001);
            CHECK(std::abs(measured - compressed.deviation.position_mm.max) < 0.002);
            CHECK(compressed.deviation.normal_deg.max <= options.max_normal_error_deg + 0.001);
            CHECK(compressed.deviation.uv <= 1.0 / 4096);
            CHECK(compressed.deviation.skin_weight <= 1.0 / 255);
        }
    }
}

TEST_CASE("what met still meets, what was still stays still, and what parts is not welded") {
    const Asset asset = touching_sheets();
    const std::size_t count = asset.meshes[0].vertex_sets[0].positions.size(), part = 1, meet = 2;
    for (const Codec codec : codecs()) {
        const Pairing pairing = pair_up(asset, compress(asset, {.max_error_mm = 0.5, .codec = codec}).glb);
        CHECK(pairing.worst_mm <= 0.5);
        float widest_seam = 0;
        for (std::size_t v = count / 2; v < count; ++v)
            for (std::size_t s = meet; s < pairing.tracks[v].size(); ++s)
                widest_seam =
                    std::max(widest_seam, length(pairing.tracks[v][s] - pairing.tracks[count + v][s]));
        CHECK(widest_seam == 0);
        CHECK(length(pairing.tracks[0][meet] - pairing.tracks[1][meet]) < 1e-7);
        CHECK(std::ranges::count(pairing.tracks[2], pairing.tracks[2][0]) == std::ssize(pairing.tracks[2]));
        CHECK(length(pairing.tracks[count - 1][part] - pairing.tracks[2 * count - 1][part]) > 0.002);
    }
}

TEST_CASE("the sample's seams stay shut, and it is the same for any number of threads") {
    Asset head = sample::make_head({});
    for (Mesh& mesh : head.meshes) unshare_vertex_sets(mesh);
    set_thread_count(1);
    const Compressed compressed = compress(head, {.keep_order = true});
    const Bytes reordered = compress(head).glb;
    set_thread_count(0);
    CHECK(compress(head).glb == reordered);
    CHECK(reordered.size() < compressed.glb.size());
    CHECK(compressed.expression_error_mm > compressed.deviation.position_mm.mean);

    const auto before = tracks_of(head), after = tracks_of(compressed.decoded);
    std::size_t twins = 0, cracks = 0;
    for (std::size_t a = 0; a < head.meshes[0].vertex_sets[0].positions.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            if (before[a][0].x != before[b][0].x || before[a] != before[b]) continue;
            ++twins;
            cracks += after[a] != after[b];
        }
    }
    CHECK(twins > 10);
    CHECK(cracks == 0);
}

TEST_CASE("the default budget follows the size of the head") {
    Asset head = sample::make_head({});
    CHECK(compress(head, {.effort = Effort::fast}).budget_mm == 0.1);
    head.nodes.push_back({.children = head.scenes[0].roots, .transform = {.scale = {10, 10, 10}}});
    head.scenes[0].roots = {static_cast<int>(head.nodes.size()) - 1};
    CHECK(compress(head, {.effort = Effort::fast}).budget_mm == doctest::Approx(1).epsilon(0.1));
    // A flat card of 0.2 m, with no blinks, may be a whole figure.
    CHECK(compress(test::grid_asset()).budget_mm == doctest::Approx(0.0208).scale(0).epsilon(0.01));
}

TEST_CASE("lossless compression with the order kept changes no number") {
    const Asset asset = read_gltf(encode_glb(test::random_rig(3))).asset;
    const Compressed compressed = compress(asset, {.lossless = true, .keep_order = true});
    CHECK(compressed.decoded.meshes[0].vertex_sets == asset.meshes[0].vertex_sets);
    CHECK(compressed.decoded.nodes == asset.nodes);
    CHECK(compressed.decoded.skins == asset.skins);
}

TEST_CASE("a size limit finds nearly the least error that fits") {
    const Asset asset = test::grid_asset({"a", "b", "c"}, 30);
    const std::size_t size = compress(asset, {.max_error_mm = 0.05}).glb.size();
    const Compressed fitted = compress(asset, {.max_size_bytes = size});
    CHECK(fitted.glb.size() <= size);
    CHECK(fitted.budget_mm == doctest::Approx(0.05).epsilon(0.02));
    CHECK_FALSE(compress(asset, {.max_size_bytes = 500}).fits);
}

TEST_CASE("weight curves lose keys by their effect on the mesh, and are not clamped") {
    Asset asset = test::grid_asset();
    Channel channel{.node = 0, .width = 2};
    for (int key = 0; key <= 600; ++key) {
        channel.times.push_back(float(key) / 60);
        channel.values.insert(channel.values.end(), {2 * std::sin(float(key) / 100), 0.5F});
    }
    asset.clips = {{.channels = {channel}}};
    const Compressed compressed = compress(asset, {.max_error_mm = 0.1});
    const Channel& stored = compressed.decoded.clips[0].channels[0];
    CHECK(stored.times.size() < 100);
    CHECK(*std::ranges::max_element(stored.values) > 1.99F);
    CHECK(*std::ranges::min_element(stored.values) < -1.99F);
    CHECK(compressed.clip_error_mm < 0.4);
}

TEST_CASE("joint curves are thinned inside the budget") {
    Asset asset = test::grid_asset({});
    test::add_two_joint_skin(asset);
    Channel channel{.node = 1, .property = Property::rotation, .width = 4};
    for (int key = 0; key <= 600; ++key) {
        const Quat q = axis_angle({0, 1, 1}, std::sin(key / 200.0));
        channel.times.push_back(float(key) / 60);
        channel.values.insert(channel.values.end(), {float(q.x), float(q.y), float(q.z), float(q.w)});
    }
    asset.clips = {{.channels = {channel}}};
    const Compressed compressed = compress(asset, {.max_error_mm = 0.1});
    CHECK(compressed.decoded.clips[0].channels[0].times.size() < 200);
    CHECK(compressed.clip_error_mm < 0.15);
}
