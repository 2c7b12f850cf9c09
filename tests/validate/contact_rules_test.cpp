#include <doctest/doctest.h>

#include <algorithm>

#include "face/face.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

Vec3 landmark(const std::string& name) {
    return validate(head()).landmarks.at(name);
}

/// As a merge by distance does: the triangles of both lips come to share one row of vertices.
void weld_lips(Asset& rig) {
    Mesh& mesh = rig.meshes[mesh_index(rig, "Head")];
    const std::vector<Vec3>& positions = mesh.vertex_sets[0].positions;
    for (Primitive& primitive : mesh.primitives)
        for (std::uint32_t& v : primitive.indices)
            v = std::ranges::find_if(positions,
                                     [&](Vec3 other) { return length(other - positions[v]) < 1e-6F; }) -
                positions.begin();
}

} // namespace

TEST_CASE("eye/blink-gap measures the slit, and is not repeated as asymmetry") {
    Asset rig = head();
    scale_shape(rig, "eyeBlinkRight", 0.97F);
    CHECK(faults_of(rig) == "");
    rig = head();
    scale_shape(rig, "eyeBlinkRight", 0.5F);
    const Validation validation = validate(rig);
    CHECK(faults_of(validation) == "eye/blink-gap eyeBlinkRight");
    const Finding finding = finding_of(validation, "eye/blink-gap");
    CHECK(finding.value.value() ==
          doctest::Approx(validation.measures_mm.at("right_eye_opening") / 2).epsilon(0.1));
    CHECK(length(finding.place.value() - landmark("right_eye")) < 0.008F);
}

TEST_CASE("a limit that the user gives is in millimetres, whatever the head's size") {
    Asset rig = head();
    scale_shape(rig, "eyeBlinkRight", 0.7F);
    const ValidateOptions options{.rules = {{"eye/blink-gap", {.severity = Severity::error, .limit = 4}}}};
    CHECK(faults_of(rig, options) == "");
    place(rig, {.scale = {2, 2, 2}});
    CHECK(finding_of(validate(rig, options), "eye/blink-gap").severity == Severity::error);
}

TEST_CASE("a lid that sinks into the eyeball is an intersection, not a gap") {
    Asset rig = head();
    edit_shape(rig, "eyeBlinkLeft", [](Vec3, Vec3 delta) {
        return delta - Vec3{0, 0, 0.55F * length(delta)};
    });
    CHECK(faults_of(rig) == "eye/intersection eyeBlinkLeft");
}

TEST_CASE("mouth/open finds lips that were welded") {
    Asset rig = head();
    weld_lips(rig);
    CHECK(faults_of(rig, {.rules = {{"normals/stale", {.is_enabled = false}}}}) == "mouth/open jawOpen");
}

TEST_CASE("mouth/close finds a seal that stops short, and a jaw that drops twice") {
    Asset rig = head();
    scale_shape(rig, "mouthClose", 0.95F);
    CHECK(faults_of(rig) == "");
    rig = head();
    scale_shape(rig, "mouthClose", 0.5F);
    CHECK(faults_of(rig) == "mouth/close mouthClose");
    CHECK(finding_of(validate(rig), "mouth/close").value.value() == doctest::Approx(50).epsilon(0.1));
    rig = head();
    add_to_shape(rig, "mouthClose", "jawOpen");
    CHECK(faults_of(rig) == "mouth/close mouthClose");
    CHECK(contains(finding_of(validate(rig), "mouth/close").message, "twice"));
}

TEST_CASE("mouth/intersection finds lips that sink behind the teeth, once if they do so at rest") {
    Asset rig = head();
    edit_shape(rig, "mouthShrugUpper", [](Vec3, Vec3 delta) { return Vec3{0, delta.y, -7 * delta.y}; });
    CHECK(faults_of(rig, {.rules = {{"shape/direction", {.is_enabled = false}}}}) ==
          "mouth/intersection mouthShrugUpper");
    rig = head();
    for (Vec3& position : rig.meshes[mesh_index(rig, "UpperTeeth")].vertex_sets[0].positions)
        position.z += 0.013F;
    CHECK(faults_of(rig) == "mouth/intersection");
}

TEST_CASE("teeth and tongue must follow the jaw, as meshes or as islands") {
    for (const bool is_merged : {false, true}) {
        const auto faults_with = [&](const char* mesh, float factor) {
            Asset rig = head();
            scale_shape(rig, "jawOpen", factor, mesh);
            if (is_merged) merge_meshes(rig);
            return faults_of(rig);
        };
        CHECK(faults_with("LowerTeeth", 0.8F) == "");
        CHECK(faults_with("LowerTeeth", 0) == "teeth/follow-jaw jawOpen");
        CHECK(faults_with("LowerTeeth", 0.3F) == "teeth/follow-jaw jawOpen");
        CHECK(faults_with("LowerTeeth", 2.3F) == "teeth/follow-jaw jawOpen");
        CHECK(faults_with("Tongue", 0.7F) == "");
        CHECK(faults_with("Tongue", 0) == "tongue/follow-jaw jawOpen");
    }
}

TEST_CASE("teeth that a joint drives are reported as that") {
    Asset rig = head();
    for (const char* mesh : {"LowerTeeth", "Tongue"}) remove_shape(rig, "jaw*", mesh);
    CHECK(faults_of(rig) == "teeth/follow-jaw jawOpen, tongue/follow-jaw jawOpen");
    for (const char* mesh : {"LowerTeeth", "Tongue"})
        add_joint(rig, std::string(mesh) + "Bone", {}, mesh, [](Vec3) { return 1.0F; });
    const Validation validation = validate(rig, {.profile = "mine", .profiles = {{"mine", {"jawOpen"}}}});
    CHECK(faults_of(validation) == "");
    CHECK(contains(finding_of(validation, "teeth/follow-jaw").message, "LowerTeethBone"));
}

TEST_CASE("a jaw that a joint opens is reported as that") {
    Asset rig = head();
    const FlatRig flat = flatten(rig);
    const Shape open = face_shapes(rig, flat)["jawForward"].deltas;
    std::uint32_t vertex = 0;
    // The sample's meshes are visited in the order of the flat rig, and jawForward moves each vertex by its
    // share of 7 mm.
    add_joint(rig, "Jaw", landmark("mouth") + Vec3{0, 0.045F, -0.09F}, "*",
              [&](Vec3) { return std::min(delta_at(open, vertex++).z / 0.007F, 1.0F); });
    for (const char* name : {"jawOpen", "jawForward", "jawLeft", "jawRight"}) scale_shape(rig, name, 0);
    const Validation validation = validate(rig);
    CHECK(faults_of(validation) == "");
    CHECK(contains(finding_of(validation, "teeth/follow-jaw").message, "\"Jaw\""));
    CHECK(validation.measures_mm.contains("lip_gap_at_rest"));
}

TEST_CASE("a rig with no teeth or tongue is told so once") {
    Asset rig = head();
    remove_mesh(rig, "*Teeth");
    remove_mesh(rig, "Tongue");
    const Validation validation = validate(rig);
    REQUIRE(validation.findings.size() == 1);
    CHECK(validation.findings[0].severity == Severity::info);
    CHECK(validation.findings[0].message == "no lower teeth and no tongue were found");
    CHECK(std::ranges::count(validation.skipped, "teeth/upper-moves", &Skipped::rule) == 1);
}

TEST_CASE("teeth/upper-moves finds upper teeth that go with the jaw") {
    Asset rig = head();
    Mesh& teeth = rig.meshes[mesh_index(rig, "UpperTeeth")];
    teeth.targets = {{"jawOpen"}};
    teeth.vertex_sets[0].shapes = {{}};
    CHECK(faults_of(rig) == "");
    edit_shape(
        rig, "jawOpen",
        [](Vec3, Vec3) {
            return Vec3{0, -0.01F, -0.004F};
        },
        "UpperTeeth");
    CHECK(faults_of(rig) == "teeth/upper-moves jawOpen");
}

TEST_CASE("tongue/out finds a tongue that stays inside") {
    Asset rig = head();
    scale_shape(rig, "tongueOut", 0.3F);
    CHECK(faults_of(rig) == "tongue/out tongueOut");
}

TEST_CASE("part/follow finds lashes that stay behind, and reports unrigged brows once") {
    Asset rig = head();
    scale_shape(rig, "eyeBlinkLeft", 0.8F, "Lashes");
    CHECK(faults_of(rig) == "");
    scale_shape(rig, "eyeBlinkLeft", 0, "Lashes");
    CHECK(faults_of(rig) == "part/follow eyeBlinkLeft");
    CHECK(finding_of(validate(rig), "part/follow").part == "Lashes");
    rig = head();
    remove_shape(rig, "*", "Brows");
    CHECK(validate(rig).findings.size() == 1);
    CHECK(finding_of(validate(rig), "part/follow").part == "Brows");
}

TEST_CASE("teeth that are set low in the mouth are still two rows") {
    Asset rig = head();
    for (const char* mesh : {"UpperTeeth", "LowerTeeth", "Tongue"})
        for (Vec3& position : rig.meshes[mesh_index(rig, mesh)].vertex_sets[0].positions)
            position += {0, -0.009F, -0.004F};
    CHECK(faults_of(rig) == "");
}
