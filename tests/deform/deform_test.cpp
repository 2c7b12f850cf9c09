#include <doctest/doctest.h>

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "draw/tension.hpp"
#include "face/deform/contact.hpp"
#include "face/deform/jaw.hpp"
#include "face/deform/mirror.hpp"
#include "face/deform/surface_binding.hpp"
#include "face/face.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/write_back.hpp"
#include "support/faces.hpp"

using namespace morphkit;

namespace {

struct SampleFace {
    Asset asset = test::head();
    FlatRig rig = flatten(asset);
    Anatomy anatomy = find_faces(asset).front().anatomy.value();

    const Shape& shape(std::string_view name) const {
        return std::ranges::find(rig.shapes, name, &FlatShape::name)->deltas;
    }

    float worst_mm(const Shape& a, const Shape& b) const {
        const std::vector<Vec3> first = dense_deltas(a, a.positions, rig.positions.size()),
                                second = dense_deltas(b, b.positions, rig.positions.size());
        float worst = 0;
        for (std::size_t v = 0; v < first.size(); ++v) worst = std::max(worst, length(first[v] - second[v]));
        return 1000 * worst;
    }
};

} // namespace

TEST_CASE("a mirrored smile is the other side's") {
    const SampleFace face;
    const Mirror mirror(face.rig, face.anatomy, face.shape("jawOpen"));
    CHECK(face.worst_mm(face.shape("mouthSmileLeft"), face.shape("mouthSmileRight")) > 3);
    CHECK(face.worst_mm(mirror(face.shape("mouthSmileLeft")), face.shape("mouthSmileRight")) < 0.5);
}

TEST_CASE("the chin shows how the lower teeth move") {
    const SampleFace face;
    const Shape& open = face.shape("jawOpen");
    const std::vector<std::uint32_t> teeth = vertices_of(face.anatomy, Tissue::lower_teeth);
    CHECK(face.worst_mm(with_rigid_part(face.rig, open, teeth, Mat4()), open) > 10);
    CHECK(face.worst_mm(with_rigid_part(face.rig, open, teeth, track_rigidly(face.rig, open, teeth)), open) <
          0.01);
    CHECK(face.worst_mm(with_rigid_part(face.rig, open, teeth, track_jaw(face.rig, face.anatomy, open)),
                        open) < 2);
}

TEST_CASE("an attachment that is bound to the skin moves as the skin does") {
    const SampleFace face;
    REQUIRE(!face.anatomy.attachments.empty());
    const Attachment& attachment = face.anatomy.attachments.front();
    std::vector<Vec3> lifted(face.rig.positions.size(), Vec3{0, 0.004F, 0});
    const Shape all = sparse_shape(lifted);
    for (const std::uint32_t v : attachment.vertices) lifted[v] = {};
    const std::vector<BoundVertex> bindings = bind_to_skin(face.rig, face.anatomy, attachment);
    CHECK(face.worst_mm(with_bound_motion(sparse_shape(lifted), bindings), all) < 1e-3);
}

TEST_CASE("lids and lips close by the strength asked for") {
    const SampleFace sample;
    Anatomy face = sample.anatomy;
    REQUIRE(measure_skin(face, sample.rig));
    const float open = gap_of(face.eyes[0].lids, face.at);
    std::vector<Vec3> half = face.at, whole = face.at;
    close_lids(face, face.eyes[0].lids, 0.5, half);
    close_lids(face, face.eyes[0].lids, 1, whole);
    CHECK(gap_of(face.eyes[0].lids, half) / open == doctest::Approx(0.5).epsilon(0.1));
    CHECK(std::abs(gap_of(face.eyes[0].lids, whole)) < 0.1 * open);
    CHECK(gap_of(face.eyes[1].lids, whole) == doctest::Approx(gap_of(face.eyes[1].lids, face.at)));

    std::vector<Vec3> parted = face.with_shape(face.at, sample.shape("mouthLowerDownLeft"));
    const float gap = gap_of(face.lips, parted);
    close_lips(face, 1, parted);
    CHECK(std::abs(gap_of(face.lips, parted)) < 0.2 * gap);
}

TEST_CASE("tension gives the stretch and its direction, and none for a turn") {
    const std::vector<Vec3> rest{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const std::vector<std::uint32_t> triangle{0, 1, 2};
    const auto tension = [&](const std::vector<Vec3>& posed) {
        return tension_of(rest, posed, triangle, weld_by_position(rest))[0];
    };
    const Tension pulled = tension({{0, 0, 0}, {1.2F, 0, 0}, {0, 0.9F, 0}});
    CHECK(pulled.stretch == doctest::Approx(0.2));
    CHECK(pulled.compression == doctest::Approx(0.1));
    CHECK(std::abs(pulled.direction.x) == doctest::Approx(1));
    CHECK(tension({{0, 0, 0}, {0, 0, 1}, {0, 1, 0}}).stretch == doctest::Approx(0));
}

TEST_CASE("world deltas come back the same from a rig that is scaled and turned") {
    SampleFace face;
    test::place(face.asset, {.rotation = {0, 0.6, 0, 0.8}, .scale = {2, 2, 2}});
    face.rig = flatten(face.asset);
    const Shape wanted = face.shape("jawOpen");
    add_world_deltas(face.asset, face.rig, "again", wanted);
    face.rig = flatten(face.asset);
    CHECK(face.worst_mm(face.shape("again"), wanted) < 1e-3);
}
