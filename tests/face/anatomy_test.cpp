#include <doctest/doctest.h>

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "face/face.hpp"
#include "model/generator/head.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

Anatomy anatomy_of(const Asset& asset, const AnatomyHints& hints = {}) {
    return find_faces(asset, {.anatomy = hints}).front().anatomy.value();
}

/// The tissue of all of a mesh's vertices, or "mixed".
std::string tissue_of(const Asset& asset, const Anatomy& anatomy, std::string_view mesh) {
    const FlatRig rig = flatten(asset);
    const FlatPart& part = *std::ranges::find(rig.parts, test::mesh_index(asset, mesh), &FlatPart::mesh);
    const auto tissues = std::span(anatomy.tissues).subspan(part.first_vertex, part.vertex_count);
    return std::string(std::ranges::count(tissues, tissues[0]) == std::ssize(tissues) ? name_of(tissues[0])
                                                                                      : "mixed");
}

void check_parts(const Asset& asset) {
    const Anatomy anatomy = anatomy_of(asset);
    CHECK(tissue_of(asset, anatomy, "Eyes") == "eyeball");
    CHECK(tissue_of(asset, anatomy, "UpperTeeth") == "upper teeth");
    CHECK(tissue_of(asset, anatomy, "LowerTeeth") == "lower teeth");
    CHECK(tissue_of(asset, anatomy, "Tongue") == "tongue");
    CHECK(tissue_of(asset, anatomy, "Hair") == "other");
    REQUIRE(anatomy.attachments.size() == 2);
    CHECK(anatomy.attachments[0].kind == Attachment::Kind::lashes);
    CHECK(anatomy.attachments[1].kind == Attachment::Kind::brows);
}

} // namespace

TEST_CASE("the sample's frame, eyes and lips are found where they were modelled") {
    const Asset head = test::head();
    const FlatRig rig = flatten(head);
    const Anatomy anatomy = anatomy_of(head);
    CHECK(anatomy.frame.eye_distance == doctest::Approx(0.063).scale(0).epsilon(0.02));
    CHECK(anatomy.frame.forward == Vec3{0, 0, 1});
    CHECK(anatomy.frame.left == Vec3{1, 0, 0});
    CHECK(anatomy.eyes[0].sphere.value().centre.x == doctest::Approx(0.5).epsilon(0.01));
    CHECK(anatomy.eyes[1].lids.contacts.size() > 8);
    REQUIRE(anatomy.lips.contacts.size() > 8);
    for (const Contact& contact : anatomy.lips.contacts)
        CHECK(length(contact.upper.in(rig.positions) - contact.lower.in(rig.positions)) < 0.002F);
    check_parts(head);
}

TEST_CASE("parts are known by where they lie, even if nothing moves them") {
    Asset head = test::head();
    for (const char* mesh : {"Eyes", "Lashes", "Brows", "LowerTeeth", "Tongue"})
        test::remove_shape(head, "*", mesh);
    check_parts(head);
}

TEST_CASE("parts are found on heads of other proportions and resolutions") {
    check_parts(sample::make_head({.width = 1.15, .height = 0.9, .eye_size = 1.15, .resolution = 0.6}));
    check_parts(sample::make_head({.width = 0.88, .height = 1.15, .mouth_width = 1.15, .resolution = 2}));
}

TEST_CASE("parts that are islands of one nameless mesh are found just the same") {
    Asset merged = test::head();
    test::merge_meshes(merged);
    CHECK(anatomy_of(merged).tissues == anatomy_of(test::head()).tissues);
}

TEST_CASE("the frame follows the head through any turn and scale") {
    Asset head = test::head();
    const Quat turn = axis_angle(normalized(Vec3d{1, 2, 0.5}), 2.1);
    test::place(head, {{3, -2, 5}, turn, {10, 10, 10}});
    const FaceFrame frame = anatomy_of(head).frame;
    CHECK(frame.eye_distance == doctest::Approx(0.63).scale(0).epsilon(0.02));
    CHECK(angle_deg(to_double(frame.forward), transform_vector(rotation_matrix(turn), Vec3d{0, 0, 1})) < 8);
    check_parts(head);
}

TEST_CASE("a muzzle does not tilt the frame, and a head that looks up does") {
    Asset head = test::head();
    const FaceFrame plain = anatomy_of(head).frame;
    for (Mesh& mesh : head.meshes)
        for (Vec3& at : mesh.vertex_sets[0].positions)
            at.z += plain.eye_distance * 1.5F * std::clamp(-0.3F - plain.to_face(at).y, 0.0F, 0.6F);
    CHECK(anatomy_of(head).frame.up == Vec3{0, 1, 0});

    Asset raised = test::head();
    test::place(raised, {.rotation = axis_angle(Vec3d{1, 0, 0}, -0.6)});
    CHECK(angle_deg(to_double(anatomy_of(raised).frame.up), Vec3d{0, std::cos(0.6), -std::sin(0.6)}) < 10);
}

TEST_CASE("eyeballs so large that they cross the midline are each one eye's") {
    Asset head = test::head();
    const Anatomy plain = anatomy_of(head);
    for (Vec3& at : head.meshes[test::mesh_index(head, "Eyes")].vertex_sets[0].positions) {
        const Sphere ball = plain.eyes[at.x > 0 ? 0 : 1].sphere.value();
        const Vec3 pole = plain.frame.to_world(ball.centre + Vec3{0, 0, ball.radius - 0.1F});
        at = pole + Vec3{3.5F * (at.x - pole.x), 3.5F * (at.y - pole.y), at.z - pole.z - 0.006F};
    }
    const Anatomy anatomy = anatomy_of(head);
    CHECK(tissue_of(head, anatomy, "Eyes") == "eyeball");
    CHECK(anatomy.eyes[0].ball == plain.eyes[0].ball);
    CHECK(anatomy.eyes[1].ball == plain.eyes[1].ball);
}

TEST_CASE("a rig made for speech alone still has a mouth, and a size near the truth") {
    Asset head = test::head();
    for (const char* glob : {"eye*", "brow*", "nose*", "cheekSquint*"}) test::remove_shape(head, glob);
    const Anatomy anatomy = anatomy_of(head);
    CHECK(anatomy.is_size_estimated);
    CHECK(anatomy.frame.eye_distance == doctest::Approx(0.063).scale(0).epsilon(0.2));
    CHECK(tissue_of(head, anatomy, "LowerTeeth") == "lower teeth");
}

TEST_CASE("hints override what geometry says") {
    const Asset head = test::head();
    const Anatomy anatomy = anatomy_of(head, {.parts = {{"other", {"Tong*"}}, {"attachments", {"Hair"}}}});
    CHECK(tissue_of(head, anatomy, "Tongue") == "other");
    CHECK(tissue_of(head, anatomy, "Hair") == "attachment");

    const FaceFrame found = anatomy.frame;
    const AnatomyHints places{found.to_world({0.6F, 0, 0}), found.to_world({-0.6F, 0, 0}),
                              found.to_world(anatomy.mouth)};
    // The places say where to look, and the frame is then that of the lids which are traced there.
    CHECK(anatomy_of(head, places).frame.eye_distance ==
          doctest::Approx(found.eye_distance).epsilon(0.02).scale(0));
    CHECK(test::contains(test::error_of([&] {
                             anatomy_of(head, {.parts = {{"tongue", {"Zunge"}}}});
                         }),
                         "\"Zunge\""));
    CHECK(test::contains(test::error_of([&] { anatomy_of(head, {.mouth = Vec3{}}); }), "together"));
}
