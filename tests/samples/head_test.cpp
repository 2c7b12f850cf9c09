#include "model/generator/head.hpp"

#include <numeric>

#include <doctest/doctest.h>

#include "base/geometry/bounds.hpp"
#include "draw/raster.hpp"
#include "generator/faults.hpp"
#include "model/names/standard.hpp"
#include "model/rig/shapes.hpp"
#include "morphkit/io.hpp"
#include "ops/preview/tiles.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

constexpr float mm = 0.001F;

struct Head {
    Asset asset;
    FlatRig rig;

    explicit Head(Asset made) : asset(std::move(made)), rig(flatten(asset)) {}

    std::vector<Vec3> posed(const std::vector<Slider>& sliders) const {
        return morphed_positions(rig, tile_of(asset, rig, sliders).weights);
    }

    std::span<const Vec3> part(const std::vector<Vec3>& positions, std::string_view name) const {
        const FlatPart& found = *std::ranges::find(rig.parts, name, &FlatPart::name);
        return {&positions[found.first_vertex], found.vertex_count};
    }

    /// Square millimetres of the named parts that show from the front.
    double visible_mm2(const std::vector<Slider>& sliders, std::string_view name_part) const {
        constexpr std::uint32_t side = 600;
        constexpr float samples_per_mm = 2;
        std::vector<Vec3> points = posed(sliders);
        for (Vec3& point : points) point = point * (samples_per_mm / mm) + Vec3{side / 2.F, 0, 0};
        std::vector<std::uint32_t> all(rig.triangle_materials.size());
        std::iota(all.begin(), all.end(), 0U);
        Coverage coverage(side);
        rasterise(points, rig.triangles, all, coverage);
        std::vector<char> is_named(all.size());
        for (const std::uint32_t t : all)
            is_named[t] = test::contains(part_of(rig, rig.triangles[3 * t]).name, name_part);
        double samples = 0;
        for (const std::uint32_t t : coverage.triangles) samples += t != no_triangle && is_named[t] ? 1 : 0;
        return samples / (samples_per_mm * samples_per_mm);
    }
};

/// The default head, and two that are far from it.
const std::vector<Head>& heads() {
    static const std::vector<Head> all{
        Head(sample::make_head()),
        Head(sample::make_head({1.15, 0.9, 0.9, 1.08, 1.15, 0.85, 1.15, 1.1, 0.7})),
        Head(sample::make_head({0.9, 1.15, 1.1, 0.92, 0.88, 1.2, 0.88, 0.88, 1.4}))};
    return all;
}

Bounds left_half(std::span<const Vec3> points) {
    Bounds bounds;
    for (const Vec3 point : points)
        if (point.x > 0) bounds.add(point);
    return bounds;
}

float furthest(std::span<const Vec3> a, std::span<const Vec3> b) {
    REQUIRE(a.size() == b.size());
    float most = 0;
    for (std::size_t i = 0; i < a.size(); ++i) most = std::max(most, length(a[i] - b[i]));
    return most;
}

const Shape& shape_named(const FlatRig& rig, std::string_view name) {
    const auto found = std::ranges::find(rig.shapes, name, &FlatShape::name);
    REQUIRE(found != rig.shapes.end());
    return found->deltas;
}

double product(const Shape& a, const Shape& b) {
    double sum = 0;
    for (std::size_t i = 0, j = 0; i < a.vertices.size() && j < b.vertices.size();) {
        if (a.vertices[i] == b.vertices[j]) sum += dot(a.positions[i], b.positions[j]);
        ++(a.vertices[i] < b.vertices[j] ? i : j);
    }
    return sum;
}

} // namespace

TEST_CASE("the sample is life size and has the 52 shapes, live and mirrored") {
    const Head& head = heads()[0];
    CHECK(2 * left_half(head.part(head.rig.positions, "Eyes")).centre().x / mm ==
          doctest::Approx(63).epsilon(0.001));
    CHECK(head.rig.shapes.size() == arkit_count);
    for (const StandardShape& standard : arkit_shapes()) {
        CAPTURE(standard.name);
        const Shape &shape = shape_named(head.rig, standard.name),
                    &twin = shape_named(head.rig, mirror_of(standard).name);
        CHECK(largest_delta(shape) > 1.5F * mm);
        CHECK(largest_delta(shape) < 45 * mm);
        CHECK(product(shape, shape) / product(twin, twin) == doctest::Approx(1).epsilon(0.001));
        CHECK(shape.normals.size() == shape.vertices.size());
    }
}

TEST_CASE("no two of the sample's shapes are near copies") {
    const FlatRig& rig = heads()[0].rig;
    for (const FlatShape& a : rig.shapes) {
        const double size = product(a.deltas, a.deltas);
        for (const FlatShape* b = rig.shapes.data(); b != &a; ++b) {
            INFO(a.name, " and ", b->name);
            CHECK(product(a.deltas, b->deltas) / std::sqrt(size * product(b->deltas, b->deltas)) < 0.95);
        }
    }
}

TEST_CASE("the sample's lids close over the eyeballs and never enter them") {
    for (const Head& head : heads()) {
        CHECK(head.visible_mm2({}, "Eyes") > 200);
        CHECK(head.visible_mm2({{"eyeBlinkLeft"}, {"eyeBlinkRight"}}, "Eyes") == 0);
        const Bounds eye = left_half(head.part(head.rig.positions, "Eyes"));
        const Vec3 centre = eye.centre();
        for (const FlatShape& shape : head.rig.shapes) {
            for (const float weight : {0.5F, 1.F}) {
                const std::vector<Vec3> positions = head.posed({{shape.name, weight}});
                float nearest = 1;
                for (const Vec3 point : head.part(positions, "Head"))
                    nearest = std::min(nearest, length(point - centre));
                INFO(shape.name, " at ", weight);
                CHECK(nearest > eye.size().z / 2);
            }
        }
    }
}

TEST_CASE("the sample's teeth show only when the lips part") {
    for (const Head& head : heads()) {
        CHECK(head.visible_mm2({{"jawOpen"}}, "Teeth") > 100);
        CHECK(head.visible_mm2({{"tongueOut"}}, "Tongue") > 100);
        for (const float weight : {0.F, 0.5F, 1.F})
            CHECK(head.visible_mm2({{"jawOpen", weight}, {"mouthClose", weight}}, "Teeth") == 0);
        for (const std::string name :
             {"jawForward", "mouthPucker", "mouthLeft", "mouthSmileLeft", "mouthFrownLeft", "mouthDimpleLeft",
              "mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthPressLeft", "cheekPuff"}) {
            CAPTURE(name);
            CHECK(head.visible_mm2({{name}}, "Teeth") == 0);
        }
    }
}

TEST_CASE("the sample's lower teeth and tongue follow the jaw as one rigid body") {
    for (const Head& head : heads()) {
        const std::vector<Vec3>& rest = head.rig.positions;
        for (const std::string name : {"jawOpen", "jawForward", "jawLeft", "jawRight"}) {
            const std::vector<Vec3> posed = head.posed({{name}});
            CHECK(furthest(head.part(rest, "UpperTeeth"), head.part(posed, "UpperTeeth")) == 0);
            const auto teeth = head.part(rest, "LowerTeeth"), moved = head.part(posed, "LowerTeeth");
            CHECK(furthest(teeth, moved) > 5 * mm);
            const Vec3 tip = head.part(rest, "Tongue").back(), moved_tip = head.part(posed, "Tongue").back();
            float strain = 0;
            for (std::size_t i = 0; i < teeth.size(); ++i)
                strain = std::max(strain, std::abs(length(teeth[i] - tip) - length(moved[i] - moved_tip)));
            CHECK(strain < 0.01F * mm);
        }
    }
}

TEST_CASE("the shipped GLB files are what the generator makes") {
    Asset faulty = heads()[0].asset;
    sample::add_faults(faulty);
    for (const auto& [file, made] :
         {std::pair("head.glb", heads()[0]), std::pair("faulty.glb", Head(faulty))}) {
        INFO("If the generator has changed, run scripts/make-samples");
        const Head shipped(read_asset(test::source_path("samples") / file).asset);
        CHECK(shipped.rig.triangles == made.rig.triangles);
        CHECK(shipped.rig.shapes.size() == made.rig.shapes.size());
        for (const FlatShape& shape : made.rig.shapes)
            CHECK(furthest(shipped.posed({{shape.name}}), made.posed({{shape.name}})) < 0.02F * mm);
    }
}

TEST_CASE("the shipped FBX has the generator's parts and shapes") {
    const Head& made = heads()[0];
    const Head shipped(read_asset(test::source_path("samples/head.fbx")).asset);
    CHECK(shipped.rig.triangles.size() == made.rig.triangles.size());
    CHECK(shipped.asset.skins.size() >= 1);
    for (const FlatShape& shape : made.rig.shapes) {
        CAPTURE(shape.name);
        CHECK(std::abs(largest_delta(shape_named(shipped.rig, shape.name)) - largest_delta(shape.deltas)) <
              0.02F * mm);
        const Bounds expected = bounds_of(made.posed({{shape.name}})),
                     found = bounds_of(shipped.posed({{shape.name}}));
        CHECK(length(expected.min - found.min) + length(expected.max - found.max) < 0.02F * mm);
    }
}

TEST_CASE("the faulty sample has the faults that its README lists") {
    const Head& sound = heads()[0];
    Asset asset = sound.asset;
    sample::add_faults(asset);
    const Head faulty(asset);
    CHECK(test::contains(test::error_of([&] { faulty.posed({{"cheekPuff"}}); }), "no shape"));
    CHECK(faulty.posed({{"mouthPuker"}}) == sound.posed({{"mouthPucker"}}));
    CHECK(faulty.posed({{"noseSneerRight"}}) == faulty.rig.positions);
    CHECK(furthest(faulty.part(faulty.posed({{"jawOpen"}}), "LowerTeeth"),
                   faulty.part(faulty.rig.positions, "LowerTeeth")) == 0);
    CHECK(faulty.visible_mm2({{"eyeBlinkLeft"}, {"eyeBlinkRight"}}, "Eyes") > 20);
}
