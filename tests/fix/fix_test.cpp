#include <doctest/doctest.h>

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/face_shapes.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/vrm.hpp"
#include "morphkit/fix.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

Shape shape_of(const Asset& asset, std::string_view name) {
    return face_shapes(asset, flatten(asset))[name].deltas;
}

/// The furthest that a shape lies from the sound head's.
double error_mm(const Asset& asset, std::string_view name, const Asset& sound = head()) {
    return mm_per_metre * largest_delta(add_shapes(shape_of(asset, name), shape_of(sound, name), -1));
}

/// Checks that the rig has exactly these faults, that only --unsafe touches them, and that none is left.
Asset fixed_unsafely(const Asset& rig, const std::string& faults) {
    CHECK(faults_of(rig) == faults);
    CHECK(fix(rig, {}).asset == rig);
    Fixed fixed = fix(rig, {.is_unsafe = true});
    CHECK(faults_of(fixed.asset) == "");
    CHECK(!fixed.repairs.empty());
    return std::move(fixed.asset);
}

int target_of(const Mesh& mesh, std::string_view name) {
    return static_cast<int>(std::ranges::find(mesh.targets, name, &Target::name) - mesh.targets.begin());
}

} // namespace

TEST_CASE("a sound rig is left exactly as it is") {
    const Fixed fixed = fix(head(), {.is_unsafe = true});
    CHECK(fixed.repairs.empty());
    CHECK(fixed.asset == head());
}

TEST_CASE("conventions, slips and aliases are renamed, and nothing else changes") {
    Asset rig = head();
    rename_shapes(rig, {{"eyeBlinkLeft", "eyeBlink_L"}, {"mouthPucker", "mouthPuker"}, {"jawOpen", "gape"}});
    const Fixed fixed = fix(rig, {.validation = {.hints = {.aliases = {{"gape", "jawOpen"}}}}});
    CHECK(fixed.repairs.size() == 3);
    CHECK(fixed.asset == head());
    CHECK(fix(rig, {.rename = std::nullopt}).asset == rig);
}

TEST_CASE("other conventions can be written, and read back") {
    for (const auto& [convention, blink, slide] : {std::tuple{Convention::apple_raw, "eyeBlink_L", "jawLeft"},
                                                   {Convention::unreal, "EyeBlinkLeft", "JawLeft"}}) {
        const Asset renamed = fix(head(), {.rename = convention}).asset;
        const Mesh& mesh = renamed.meshes[mesh_index(renamed, "Head")];
        CHECK(std::max(target_of(mesh, blink), target_of(mesh, slide)) < 52);
        CHECK(fix(renamed, {.rename = convention}).repairs.empty());
        CHECK(fix(renamed, {}).asset == head());
    }
}

TEST_CASE("halves are merged, and their curves follow") {
    Asset rig = head();
    add_to_shape(rig, "cheekPuff_R", "cheekPuff");
    rename_shapes(rig, {{"cheekPuff", "cheekPuff_L"}});
    edit_shape(rig, "cheekPuff_L", [](Vec3 at, Vec3 delta) { return at.x > 0 ? delta : Vec3{}; });
    edit_shape(rig, "cheekPuff_R", [](Vec3 at, Vec3 delta) { return at.x > 0 ? Vec3{} : delta; });
    const int face = mesh_index(rig, "Head"),
              node = static_cast<int>(std::ranges::find(rig.nodes, face, &Node::mesh) - rig.nodes.begin());
    Channel curve{.node = node, .times = {0}, .width = 53, .values = std::vector<float>(53)};
    curve.values[target_of(rig.meshes[face], "cheekPuff_L")] = curve.values[52] = 0.5F;
    rig.clips = {{.channels = {curve}}};

    const Asset fixed = fix(rig, {}).asset;
    CHECK(error_mm(fixed, "cheekPuff") == 0);
    REQUIRE(fixed.clips[0].channels[0].values.size() == 52);
    CHECK(fixed.clips[0].channels[0].values[target_of(fixed.meshes[face], "cheekPuff")] == 0.5F);
}

TEST_CASE("reversed sides are swapped, but not mouthLeft and mouthRight unless they count as an error") {
    Asset rig = head();
    rename_shapes(rig, {{"eyeBlinkLeft", "eyeBlinkRight"},
                        {"eyeBlinkRight", "eyeBlinkLeft"},
                        {"mouthLeft", "mouthRight"},
                        {"mouthRight", "mouthLeft"}});
    CHECK(faults_of(fix(rig, {}).asset) == "shape/side mouthLeft, shape/side mouthRight");
    CHECK(fix(rig, {.validation = {.rules = {{"shape/side", {.severity = Severity::error}}}}}).asset ==
          head());
}

TEST_CASE("default weights are zeroed, and stale normals made anew") {
    Asset rig = head();
    Mesh& mesh = rig.meshes[mesh_index(rig, "Head")];
    mesh.targets[3].default_weight = 1;
    mesh.vertex_sets[0].shapes[target_of(mesh, "jawOpen")].normals.clear();
    CHECK(faults_of(rig) == "normals/stale jawOpen, rig/default-weights");
    const Asset fixed = fix(rig, {}).asset;
    CHECK(faults_of(fixed) == "");
    CHECK(error_mm(fixed, "jawOpen") == 0);
    CHECK(faults_of(
              fix(rig, {.validation = {.rules = {{"rig/default-weights", {.is_enabled = false}}}}}).asset) ==
          "rig/default-weights");
}

TEST_CASE("a VRM gains its Perfect Sync expressions, and they follow a swap") {
    for (const int version : {0, 1}) {
        Asset rig = head();
        make_vrm(rig, version);
        rename_shapes(rig, {{"browDownLeft", "browDownRight"}, {"browDownRight", "browDownLeft"}});
        const ValidateOptions perfect_sync{.profile = "perfect-sync"};
        rig = fix(rig, {.validation = {.rules = {{"shape/side", {.is_enabled = false}}}}}).asset;
        CHECK(vrm_expressions(rig).size() == 52);
        CHECK(faults_of(rig, perfect_sync) == "shape/side browDownLeft, shape/side browDownRight");

        rig = fix(rig, {}).asset;
        CHECK(faults_of(rig, perfect_sync) == "");
        for (const VrmExpression& expression : vrm_expressions(rig))
            for (const VrmBind& bind : expression.binds)
                CHECK(rig.meshes[bind.mesh].targets[bind.target].name.substr(1) == expression.name.substr(1));
        CHECK(fix(rig, {}).repairs.empty());
    }
}

TEST_CASE("a missing, dead or weak side is mirrored, on every mesh that it moves") {
    Asset rig = head();
    remove_shape(rig, "eyeBlinkRight");
    remove_shape(rig, "eyeLookInLeft");
    scale_shape(rig, "mouthLowerDownLeft", 0);
    scale_shape(rig, "browDownRight", 0.3F);
    const Asset fixed = fixed_unsafely(rig, "names/missing eyeBlinkRight, names/missing eyeLookInLeft, "
                                            "shape/asymmetric browDownRight, shape/dead mouthLowerDownLeft");
    for (const std::string name : {"eyeBlinkRight", "eyeLookInLeft", "mouthLowerDownLeft", "browDownRight"})
        CHECK_MESSAGE(error_mm(fixed, name) < 0.2, name);
}

TEST_CASE("repairs land in the right place on a rig that is turned and scaled") {
    Asset sound = head();
    place(sound, {{1, 2, 3}, axis_angle({0, 1, 0}, 0.4), {1.5, 1.5, 1.5}});
    Asset rig = sound;
    remove_shape(rig, "mouthSmileLeft");
    CHECK(error_mm(fixed_unsafely(rig, "names/missing mouthSmileLeft"), "mouthSmileLeft", sound) < 0.3);
}

TEST_CASE("teeth and tongue are made to follow the jaw") {
    Asset rig = head();
    for (const char* mesh : {"LowerTeeth", "Tongue"}) remove_shape(rig, "jaw*", mesh);
    const Asset fixed = fixed_unsafely(rig, "teeth/follow-jaw jawOpen, tongue/follow-jaw jawOpen");
    for (const std::string name : {"jawOpen", "jawForward", "jawLeft", "jawRight"})
        CHECK_MESSAGE(error_mm(fixed, name) < 1, name);
}

TEST_CASE("upper teeth are made to stay") {
    Asset rig = head();
    add_target(rig, mesh_index(rig, "UpperTeeth"), {"jawOpen"});
    edit_shape(
        rig, "jawOpen",
        [](Vec3, Vec3) {
            return Vec3{0, -0.01F, -0.004F};
        },
        "UpperTeeth");
    CHECK(error_mm(fixed_unsafely(rig, "teeth/upper-moves jawOpen"), "jawOpen") < 0.001);
}

TEST_CASE("attachments are carried by the skin under all its shapes") {
    Asset rig = head();
    remove_shape(rig, "*", "Brows");
    scale_shape(rig, "eyeBlinkLeft", 0, "Lashes");
    const Asset fixed = fixed_unsafely(rig, "part/follow browOuterUpLeft, part/follow eyeBlinkLeft");
    for (const std::string name : {"browInnerUp", "browDownLeft", "browOuterUpRight"})
        CHECK_MESSAGE(error_mm(fixed, name) < 0.5, name);
    CHECK(error_mm(fixed, "eyeBlinkLeft") < 3);
}

TEST_CASE("mouthClose loses the jaw, or is carried on until it seals") {
    Asset rig = head();
    add_to_shape(rig, "mouthClose", "jawOpen");
    CHECK(error_mm(fixed_unsafely(rig, "mouth/close mouthClose"), "mouthClose") < 0.001);
    rig = head();
    scale_shape(rig, "mouthClose", 0.6F);
    CHECK(error_mm(fixed_unsafely(rig, "mouth/close mouthClose"), "mouthClose") < 1);
}

TEST_CASE("a shared offset is removed") {
    Asset rig = head();
    for (const StandardShape& shape : arkit_shapes())
        edit_shape(
            rig, shape.name,
            [](Vec3 at, Vec3 delta) {
                return delta + (at.z < -0.04F ? Vec3{0, 0.007F, 0} : Vec3{});
            },
            "Head");
    const Asset fixed = fixed_unsafely(rig, "shape/stray");
    CHECK(error_mm(fixed, "jawOpen") < 0.001);
    CHECK(shape_of(fixed, "eyeWideLeft").vertices.size() == shape_of(head(), "eyeWideLeft").vertices.size());
}

TEST_CASE("a short blink is closed, lashes and all") {
    Asset rig = head();
    scale_shape(rig, "eyeBlinkLeft", 0.6F);
    CHECK(error_mm(fixed_unsafely(rig, "eye/blink-gap eyeBlinkLeft"), "eyeBlinkLeft") < 1);
}

TEST_CASE("visemes are mixed by the recipe, and those that the rig has are kept") {
    const Fixed fixed = fix(head(), {.adds_visemes = true, .recipe = {{"aa", {{"jawOpen", 0.25F}}}}});
    CHECK(fixed.repairs.size() == 15);
    CHECK(faults_of(fixed.asset, {.profile = "both", .profiles = {{"both", {"arkit52", "visemes"}}}}) == "");
    CHECK(largest_delta(add_shapes(shape_of(fixed.asset, "viseme_aa"), shape_of(head(), "jawOpen"), -0.25F)) <
          1e-6F);

    const Fixed again = fix(fixed.asset, {.adds_visemes = true});
    CHECK(again.asset == fixed.asset);
    CHECK(std::ranges::find(again.kept_visemes, "viseme_O", &VisemeMatch::name)->cosine ==
          doctest::Approx(1));
    CHECK(contains(error_of([] {
                       fix(head(), {.adds_visemes = true, .recipe = {{"aa", {{"jawOpn", 1}}}}});
                   }),
                   "\"jawOpn\""));
}
