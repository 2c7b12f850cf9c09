#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <random>

#include "base/core/json.hpp"
#include "base/geometry/bounded_quadratic.hpp"
#include "base/geometry/transform.hpp"
#include "draw/tension.hpp"
#include "io/images/png.hpp"
#include "io/points.hpp"
#include "io/write_mesh.hpp"
#include "model/generator/head.hpp"
#include "model/rig/shapes.hpp"
#include "morphkit/animate.hpp"
#include "ops/solve/solve.hpp"
#include "support/assets.hpp"
#include "support/files.hpp"

using namespace morphkit;
using test::run_morphkit;

namespace {

std::vector<float> weights_at(const FlatRig& rig, const Take& take, std::size_t frame) {
    std::vector<float> weights;
    for (const FlatShape& shape : rig.shapes)
        weights.push_back(
            find_curve(take, shape.name) != nullptr ? find_curve(take, shape.name)->values[frame] : 0);
    return weights;
}

Take waving_take(const FlatRig& rig) {
    Take take;
    for (int frame = 0; frame < 40; ++frame) take.times.push_back(frame / 60.0);
    for (const FlatShape& shape : rig.shapes) {
        const auto seed = static_cast<double>(take.curves.size());
        std::vector<float>& values = take.curves.emplace_back(Curve{shape.name}).values;
        for (const double time : take.times)
            values.push_back(float(std::max(0.0, 0.7 * std::sin(1.7 * seed + 3 * time) - 0.2)));
    }
    return take;
}

Mat4 head_at(double seconds) {
    return translation_matrix({0.1 * seconds, 0.3, 0}) *
           rotation_matrix(axis_angle({1, 3, 0.5}, 0.4 + std::sin(seconds)));
}

struct Outcome {
    double rms_mm = 0;
    double jitter = 0; ///< The root mean square of the error in the weights' second differences.
    Solved solved;
};

Outcome solve_back(const FlatRig& rig, const Take& take, double noise_mm, const SolveOptions& options = {}) {
    Capture capture{.times = take.times};
    for (std::uint32_t v = 0; v < rig.positions.size(); ++v) capture.vertices.push_back(v);
    capture.frame = [&](std::size_t frame) {
        std::mt19937 random(frame);
        std::normal_distribution<double> normal;
        std::vector<Vec3> points = morphed_positions(rig, weights_at(rig, take, frame));
        const Mat4 head = head_at(take.times[frame]);
        for (Vec3& p : points)
            p = to_float(transform_point(head, to_double(p)) +
                         Vec3d{normal(random), normal(random), normal(random)} * (noise_mm / mm_per_metre));
        return points;
    };
    Outcome outcome{.solved = solve(rig, capture, {}, options)};
    const auto frames = static_cast<double>(take.times.size());
    std::vector<std::vector<float>> errors;
    for (std::size_t f = 0; f < take.times.size(); ++f) {
        const std::vector<float> truth = weights_at(rig, take, f);
        const std::vector<Vec3> a = morphed_positions(rig, truth),
                                b = morphed_positions(
                                    rig, errors.emplace_back(weights_at(rig, outcome.solved.take, f)));
        for (std::size_t v = 0; v < a.size(); ++v)
            outcome.rms_mm += std::pow(mm_per_metre * length(a[v] - b[v]), 2) / double(a.size()) / frames;
        for (std::size_t s = 0; s < truth.size(); ++s) errors[f][s] -= truth[s];
        for (std::size_t s = 0; f >= 2 && s < truth.size(); ++s)
            outcome.jitter += std::pow(errors[f][s] - 2 * errors[f - 1][s] + errors[f - 2][s], 2) /
                              double(truth.size()) / frames;
    }
    return {std::sqrt(outcome.rms_mm), std::sqrt(outcome.jitter), outcome.solved};
}

void check_round_trip(const FlatRig& rig, const Take& take) {
    const Outcome clean = solve_back(rig, take, 0), noisy = solve_back(rig, take, 0.2),
                  unsmoothed = solve_back(rig, take, 0.2, {.smoothness = 0});
    MESSAGE("clean ", clean.rms_mm, " mm; noisy ", noisy.rms_mm, " mm, jitter ", noisy.jitter, " against ",
            unsmoothed.jitter);
    CHECK(clean.rms_mm < 0.05);
    CHECK(noisy.rms_mm < 0.2);
    CHECK(noisy.jitter < unsmoothed.jitter / 2);
    CHECK(noisy.solved.frames[5].residual_mm == doctest::Approx(0.2 * std::sqrt(3)).epsilon(0.02));
    CHECK(length(transform_point(noisy.solved.frames[5].head, rig.positions[0]) -
                 transform_point(head_at(take.times[5]), rig.positions[0])) < 1e-4);
}

} // namespace

TEST_CASE("the active-set solver agrees with projected gradient descent") {
    std::mt19937 random(1);
    std::normal_distribution<double> normal;
    for (std::size_t n = 1; n <= 12; ++n) {
        std::vector<double> gram(n * n), b(n), x(n, 0.5), slow(n);
        double trace = 0;
        for (std::size_t sample = 0; sample < 2 * n + 2; ++sample) {
            std::vector<double> row(n);
            for (double& value : row) trace += std::pow(value = normal(random), 2);
            const double target = 3 * normal(random);
            for (std::size_t i = 0; i < n * n; ++i) gram[i] += row[i / n] * row[i % n];
            for (std::size_t i = 0; i < n; ++i) b[i] += row[i] * target;
        }
        for (int step = 0; step < 10000; ++step) {
            std::vector<double> slope = b;
            for (std::size_t i = 0; i < n * n; ++i) slope[i / n] -= gram[i] * slow[i % n];
            for (std::size_t i = 0; i < n; ++i) slow[i] = std::clamp(slow[i] + slope[i] / trace, 0.0, 1.0);
        }
        minimise_in_unit_box(gram, b, x);
        for (std::size_t i = 0; i < n; ++i) CHECK(std::abs(x[i] - slow[i]) < 1e-6);
    }
}

TEST_CASE("a performance comes back from its cache, under noise and with the head moving") {
    const FlatRig rig = flatten(sample::make_head({}));
    check_round_trip(rig, waving_take(rig));
}

TEST_CASE("a shape that is the sum of two ARKit shapes leaves the motion to them") {
    FlatRig rig = flatten(sample::make_head({}));
    const Take take{.times = {0}, .curves = {{"eyeBlinkLeft", {0.6F}}, {"eyeBlinkRight", {0.6F}}}};
    std::vector<Vec3> deltas = morphed_positions(rig, weights_at(rig, take, 0));
    for (std::size_t v = 0; v < deltas.size(); ++v) deltas[v] = (deltas[v] - rig.positions[v]) / 0.6F;
    rig.shapes.push_back({"eyesClosed", sparse_shape(deltas)});
    const Take solved = solve_back(rig, take, 0).solved.take;
    CHECK(find_curve(solved, "eyeBlinkLeft")->values[0] == doctest::Approx(0.6).epsilon(0.01));
    CHECK(find_curve(solved, "eyesClosed")->values[0] < 0.01F);
}

TEST_CASE("a real take comes back from its cache" * doctest::test_suite("corpus")) {
    check_round_trip(flatten(read_asset(test::corpus_path("glb/ready-player-me/male.glb")).asset),
                     read_takes(test::corpus_path("takes/short/live-link-60hz.csv"), {}, {}, {}).takes[0]);
}

TEST_CASE("a clip posed to PC2, to frames or to MDD in centimetres solves back, with the jaw's motion") {
    const test::Scratch scratch;
    const fs::path head = test::source_path("samples/head.fbx"), talking = scratch / "talking.glb";
    REQUIRE(
        run_morphkit({"animate", head, scratch.write("t.csv", "time,jawOpen\n0,0\n1,0.8\n"), "-o", talking})
            .status == 0);
    for (const char* name : {"c.pc2", "frames"})
        REQUIRE(run_morphkit({"pose", talking, "--clip", "t", "--fps", "2", "-o", scratch / name}).status ==
                0);
    const PointCache cache(scratch / "c.pc2");
    std::vector<std::uint32_t> words{3, static_cast<std::uint32_t>(cache.point_count()), 0,
                                     std::bit_cast<std::uint32_t>(0.5F), std::bit_cast<std::uint32_t>(1.0F)};
    for (std::size_t f = 0; f < 3; ++f)
        for (const Vec3 p : cache.frame(f))
            for (std::size_t k = 0; k < 3; ++k) words.push_back(std::bit_cast<std::uint32_t>(100 * p[k]));
    std::string mdd;
    for (const std::uint32_t word : words)
        mdd += {char(word >> 24), char(word >> 16), char(word >> 8), char(word)};
    scratch.write("c.mdd", mdd);

    for (const char* name : {"c.pc2", "frames", "c.mdd"}) {
        const test::Run run = run_morphkit(
            {"solve", talking, scratch / name, "--fps", "2", "-o", scratch / "out.csv", "--format", "json"});
        REQUIRE_MESSAGE(run.status == 0, run.err);
        const Take solved = read_takes(scratch / "out.csv", {}, {}, {}).takes[0];
        CHECK(value_at(solved, *find_curve(solved, "jawOpen"), 0.5) == doctest::Approx(0.4).epsilon(0.001));
        const Json frames = Json::parse(run.out)["files"][0]["frames"];
        CHECK(frames[2]["residual_mm"] < 0.01);
        CHECK(frames[2]["jaw"]["rotation"][0] > 0.05);
    }
    scratch.write("short.mdd", mdd.substr(0, 1000));
    CHECK(test::contains(
        run_morphkit({"solve", talking, scratch / "short.mdd", "-o", scratch / "out.csv"}).err, "truncated"));
    fs::rename(scratch / "frames/frame_0002.obj", scratch / "frames/frame_0003.obj");
    CHECK(test::contains(run_morphkit({"solve", talking, scratch / "frames", "-o", scratch / "out.csv"}).err,
                         "missing"));
}

TEST_CASE("a face cache's motion turns with the body") {
    const test::Scratch scratch;
    Asset asset = test::grid_asset({});
    test::add_two_joint_skin(asset);
    const auto half = static_cast<float>(std::sqrt(0.5));
    asset.clips = {{"turn",
                    {{.node = 1,
                      .property = Property::rotation,
                      .times = {0},
                      .width = 4,
                      .values = {0, half, 0, half}}}}};
    write_asset(asset, scratch / "rig.glb");
    std::vector<Vec3> points = asset.meshes[0].vertex_sets[0].positions;
    points[0].z += 0.01F;
    test::save_pc2(scratch / "face.pc2", points.size(), 1, [&](std::size_t) { return points; });
    REQUIRE(run_morphkit({"pose", scratch / "rig.glb", "--clip", "turn", "--time", "0", "--cache",
                          scratch / "face.pc2", "-o", scratch / "out.obj"})
                .status == 0);
    CHECK(length(read_points(scratch / "out.obj")[0] - Vec3{points[0].z, points[0].y, -points[0].x}) < 1e-6);
}

TEST_CASE("tension gives the principal stretches and their direction, whatever the rigid motion") {
    const std::vector<Vec3> rest{{0, 0, 0}, {1, 0.3F, 0}, {0.2F, 1, 0}};
    std::vector<Vec3> posed = rest;
    for (Vec3& p : posed) p = transform_point(head_at(1) * scale_matrix({0.8, 1.1, 1}), p);
    const Tension tension = tension_of(rest, posed, std::vector{0U, 1U, 2U}, weld_by_position(rest))[0];
    CHECK(tension.stretch == doctest::Approx(0.1));
    CHECK(tension.compression == doctest::Approx(0.2));
    CHECK(std::abs(tension.direction.y) == doctest::Approx(1));
}

TEST_CASE("a tension map is red where the surface is squeezed") {
    const test::Scratch scratch;
    Asset asset = test::grid_asset({"squeeze"}, 9);
    VertexSet& set = asset.meshes[0].vertex_sets[0];
    for (std::size_t i = 0; i < set.shapes[0].vertices.size(); ++i)
        set.shapes[0].positions[i] = {0, -0.2F * set.positions[set.shapes[0].vertices[i]].y, 0};
    write_asset(asset, scratch / "rig.glb");
    for (const char* name : {"map.png", "painted.glb"})
        REQUIRE(run_morphkit({"pose", scratch / "rig.glb", "--set", "squeeze=1", "--tension", "--map-size",
                              "100", "-o", scratch / name})
                    .status == 0);
    const Bytes pixels = decode_png(read_file(scratch / "map.png")).rgba;
    CHECK(pixels[4 * (44 * 100 + 50)] == doctest::Approx(204).epsilon(0.02));
    CHECK(pixels[4 * (56 * 100 + 50)] == 0);
    CHECK(read_asset(scratch / "painted.glb").asset.meshes[0].vertex_sets[0].attributes[0].values[3 * 76] ==
          doctest::Approx(0.8).epsilon(0.02));
}
