#include <doctest/doctest.h>

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "face/face.hpp"
#include "face/measure/gaps.hpp"
#include "io/write_mesh.hpp"
#include "morphkit/animate.hpp"
#include "morphkit/point_cache.hpp"
#include "support/assets.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"
#include "support/retargeting.hpp"

using namespace morphkit;

namespace {

using Expression = std::map<std::string, float>;

const std::vector<Expression> performance{
    {},
    {{"jawOpen", 0.6F}, {"browInnerUp", 0.5F}},
    {{"eyeBlinkLeft", 0.85F}, {"mouthSmileRight", 0.8F}, {"eyeLookInRight", 1}},
    {{"mouthPucker", 0.7F}, {"jawLeft", 0.5F}}};

std::vector<Vec3> showing(const FlatRig& rig, const Expression& expression) {
    std::vector<float> weights;
    weights.reserve(rig.shapes.size());
    for (const FlatShape& shape : rig.shapes)
        weights.push_back(expression.contains(shape.name) ? expression.at(shape.name) : 0);
    return morphed_positions(rig, weights);
}

/// In centimetres, of a head that wanders, and of its first meshes only.
void write_performance(const fs::path& path, const FlatRig& rig, std::size_t point_count) {
    test::save_pc2(path, point_count, performance.size(), [&](std::size_t frame) {
        const Mat4 motion = translation_matrix({0.02 * double(frame), 0, 0}) *
                            rotation_matrix(axis_angle({1, 2, 0}, 0.1 * double(frame)));
        std::vector<Vec3> points = showing(rig, performance[frame]);
        points.resize(point_count);
        for (Vec3& point : points) point = transform_point(motion, point) * 100;
        return points;
    });
}

double apart_mm(std::span<const Vec3> a, std::span<const Vec3> b) {
    REQUIRE(a.size() == b.size());
    double squares = 0;
    for (std::size_t v = 0; v < a.size(); ++v) squares += dot(a[v] - b[v], a[v] - b[v]);
    return mm_per_metre * std::sqrt(squares / double(a.size()));
}

struct TwoHeads : test::Scratch {
    Asset other = sample::make_head(test::other_proportions(0.8));
    FlatRig rig = flatten(test::head()), other_rig = flatten(other);

    TwoHeads() {
        write_asset(test::head(), *this / "rig.glb");
        write_asset(test::bare(other), *this / "other.glb");
    }

    void run(const std::string& script) const {
        const test::Run run = test::run_shell(script, path());
        REQUIRE_MESSAGE(run.status == 0, run.err);
    }

    /// The worst difference between the performance's weights and those in a solved file.
    float weight_error(const char* name) const {
        const Take take = read_takes(*this / name, std::nullopt, {}, {}).takes.at(0);
        float worst = 0;
        for (const Curve& curve : take.curves)
            for (std::size_t f = 0; f < take.times.size(); ++f)
                if (const auto entry = performance[f].find(curve.name); !curve.name.starts_with("eyeLook"))
                    worst = std::max(worst, std::abs(curve.values.at(f) -
                                                     (entry != performance[f].end() ? entry->second : 0)));
        CHECK(take.curves.size() >= 51);
        CHECK(take.times.size() >= 2);
        return worst;
    }
};

} // namespace

TEST_CASE("solve finds the weights of a cache on another face and topology") {
    const TwoHeads heads;
    write_performance(heads / "other.pc2", heads.other_rig, heads.other_rig.positions.size());
    CHECK(test::contains(test::run_shell("morphkit solve rig.glb other.pc2 -o x.csv", heads.path()).err,
                         "needs its own mesh"));
    for (const std::string method : {"uv", "fit"}) {
        heads.run("morphkit solve rig.glb other.pc2 --cache-mesh other.glb -o out.csv --method " + method);
        CHECK(heads.weight_error("out.csv") < 0.15);
    }

    const PointLayout layout = point_layout(heads.other, heads.other_rig);
    const MeshWriter writer(heads.other, heads.other_rig, layout);
    FileSet frames;
    for (std::size_t f = 0; f < performance.size(); ++f)
        writer.write(frames, heads / ("frames/" + std::to_string(f) + ".ply"),
                     showing(heads.other_rig, performance[f]));
    frames.commit();
    heads.run("morphkit solve rig.glb frames -o frames.csv");
    CHECK(heads.weight_error("frames.csv") < 0.15);
}

TEST_CASE("a scan that is closed over its eyes and mouth can be solved, but gets no shapes") {
    constexpr std::uint32_t side = 64;
    const TwoHeads heads;
    const TriangleTree tree(heads.rig.positions, heads.rig.triangles);
    std::vector<SurfacePoint> seen;
    Mesh scan{.vertex_sets = {{}}, .primitives = {{}}};
    for (std::uint32_t row = 0; row < side; ++row)
        for (std::uint32_t column = 0; column < side; ++column) {
            const Vec3 from{0.0016F * (float(column) - 31.4F), 0.06F + 0.0023F * float(row), 1};
            seen.push_back(tree.cast(from, {0, 0, -1}).value_or(*tree.closest({from.x, from.y, 0})).point);
            scan.vertex_sets[0].positions.push_back(seen.back().in(heads.rig.positions));
            if (const std::uint32_t v = row * side + column; row > 0 && column > 0)
                scan.primitives[0].indices.insert(scan.primitives[0].indices.end(),
                                                  {v, v - 1, v - side, v - 1, v - side - 1, v - side});
        }
    write_asset({.scenes = {{.roots = {0}}}, .nodes = {{.mesh = 0}}, .meshes = {scan}}, heads / "scan.glb");
    test::save_pc2(heads / "scan.pc2", seen.size(), 2, [&](std::size_t frame) {
        const std::vector<Vec3> posed = showing(heads.rig, performance[frame]);
        std::vector<Vec3> points;
        points.reserve(seen.size());
        for (const SurfacePoint& point : seen) points.push_back(point.in(posed));
        return points;
    });
    heads.run("morphkit solve rig.glb scan.pc2 --cache-mesh scan.glb -o out.csv");
    // With no lids or lips to pin, the match is looser.
    CHECK(heads.weight_error("out.csv") < 0.2);
    CHECK(test::run_shell("morphkit retarget --from rig.glb --to scan.glb -o out.glb", heads.path()).status ==
          1);
}

TEST_CASE("retarget plays a cache on another head, without the skull's motion, and closes the lids") {
    const TwoHeads heads;
    const Anatomy anatomy = *whole_asset_face(heads.other).anatomy;
    std::size_t point_count = heads.rig.positions.size();
    std::string pair = "--from rig.glb --to other.glb";
    SUBCASE("of the whole donor") {}
    SUBCASE("of its skin alone") {
        point_count = heads.rig.parts[0].vertex_count;
    }
    SUBCASE("of a donor without shapes") {
        write_asset(test::bare(test::head()), heads / "bare.glb");
        write_asset(heads.other, heads / "rigged.glb");
        pair = "--from bare.glb --to rigged.glb";
    }
    write_performance(heads / "in.pc2", heads.rig, point_count);
    heads.run("morphkit retarget --method fit --cache in.pc2 -o out.pc2 " + pair);
    const PointCache made(heads / "out.pc2");
    REQUIRE(made.frame_count() == performance.size());
    CHECK(apart_mm(made.frame(0), heads.other_rig.positions) < 0.01);
    for (const std::size_t f : {1, 3}) {
        const std::vector<Vec3> truth = showing(heads.other_rig, performance[f]);
        CHECK(apart_mm(made.frame(f), truth) < 0.25 * apart_mm(heads.other_rig.positions, truth));
    }
    CHECK(lid_gap(heads.other_rig, anatomy, anatomy.eyes[0], showing(heads.other_rig, performance[2])).size >
          0.01);
    CHECK(lid_gap(heads.other_rig, anatomy, anatomy.eyes[0], made.frame(2)).size < 0.003);
}

TEST_CASE("a clip of the donor or of the head is layered on a retargeted cache") {
    const TwoHeads heads;
    write_performance(heads / "in.pc2", heads.rig, heads.rig.positions.size());
    write_asset(heads.other, heads / "rigged.glb");
    heads.write("puff.csv", "time,cheekPuff\n0,1\n1,1\n");
    heads.run(R"(set -e
        morphkit animate rig.glb puff.csv -o puffing.glb
        morphkit animate rigged.glb puff.csv --in-place -o rigged.glb
        morphkit retarget --from puffing.glb --to other.glb --cache in.pc2 --layer puff -o by-donor
        morphkit retarget --from rig.glb --to rigged.glb --cache in.pc2 --layer puff -o by-head.pc2)");
    const std::vector<Vec3> puffed = showing(heads.other_rig, {{"cheekPuff", 1}});
    CHECK(apart_mm(PointCache(heads / "by-head.pc2").frame(0), puffed) < 0.01);
    CHECK(apart_mm(PointCache(heads / "by-donor").frame(0), puffed) <
          0.6 * apart_mm(heads.other_rig.positions, puffed));
}
