#include <doctest/doctest.h>

#include <algorithm>

#include "base/core/text.hpp"
#include "model/names/standard.hpp"
#include "model/rig/vrm.hpp"
#include "morphkit/fix.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("names/missing names each shape that the profile lacks, and no other") {
    Asset rig = head();
    remove_shape(rig, "tongueOut");
    remove_shape(rig, "browInnerUp");
    CHECK(faults_of(rig) == "names/missing browInnerUp, names/missing tongueOut");
    CHECK(faults_of(rig, {.profile = "arkit51"}) == "names/missing browInnerUp");
    CHECK(faults_of(rig, {.profile = "speech"}) == "names/missing tongueOut");
    CHECK(validate(rig, {.profile = "speech"}).required_shapes == 29);
    CHECK(validate(rig, {.profile = "visemes"}).required_shapes == 15);
    CHECK(faults_of(rig, {.profile = "mine",
                          .profiles = {{"mine", {"speech", "!tongue*", "eyeBlink*", "earWiggle"}}}}) ==
          "names/missing earWiggle");
}

TEST_CASE("a bad profile or alias is refused with the nearest name") {
    const auto error = [](const ValidateOptions& options) {
        return error_of([&] { validate({}, options); });
    };
    CHECK(contains(error({.profile = "arkit53"}), "the nearest is \"arkit5"));
    CHECK(contains(error({.profile = "a", .profiles = {{"a", {"b"}}, {"b", {"a"}}}}), "includes itself"));
    CHECK(contains(error({.hints = {.aliases = {{"gape", "jawOpn"}}}}), "\"jawOpen\""));
}

TEST_CASE("a file with no shapes gets one finding, which names the export setting") {
    Asset rig = head();
    remove_shape(rig, "*");
    const Validation validation = validate(rig);
    CHECK(faults_of(validation) == "names/missing");
    CHECK(contains(validation.findings[0].remedy, "Apply Modifiers"));
    CHECK(validation.skipped.size() > 15);
}

TEST_CASE("names/spelling warns of a slip, and only notes a convention or an alias") {
    Asset rig = head();
    rename_shapes(rig, {{"eyeBlinkLeft", "eyeBlink_L"}, {"jawOpen", "gape"}});
    const ValidateOptions options{.hints = {.aliases = {{"gape", "jawOpen"}}}};
    CHECK(faults_of(rig, options).empty());
    CHECK(finding_of(validate(rig, options), "names/spelling").shape == "eyeBlinkLeft");
    rename_shapes(rig, {{"mouthFunnel", "mouthFunel"}});
    CHECK(faults_of(rig, options) == "names/spelling mouthFunnel");
}

TEST_CASE("names/duplicate fires within a mesh, not across meshes") {
    Asset rig = head();
    rename_shapes(rig, {{"mouthPucker", "mouthFunnel"}});
    CHECK(faults_of(rig) == "names/duplicate mouthFunnel, names/missing mouthPucker");
}

TEST_CASE("names/absent stands for all the shapes that cannot then be found") {
    Asset rig = head();
    for (Mesh& mesh : rig.meshes)
        for (std::size_t t = 0; t < mesh.targets.size(); ++t)
            mesh.targets[t].name = mesh.name == "Head" ? "target_" + std::to_string(t) : "";
    CHECK(faults_of(rig) == "names/absent");
}

TEST_CASE("Perfect Sync follows the binds, whatever the targets are called") {
    for (const int version : {0, 1}) {
        Asset rig = head();
        make_vrm(rig, version);
        const ValidateOptions options{.profile = "perfect-sync"};
        CHECK(validate(rig, options).findings.size() == 52);

        for (const StandardShape& shape : arkit_shapes()) {
            VrmExpression expression{std::string(shape.name)};
            for (int m = 0; m < std::ssize(rig.meshes); ++m)
                for (int t = 0; t < std::ssize(rig.meshes[m].targets); ++t)
                    if (rig.meshes[m].targets[t].name == shape.name) expression.binds.push_back({m, t});
            set_vrm_expression(rig, expression);
        }
        for (Mesh& mesh : rig.meshes)
            for (Target& target : mesh.targets) target.name.clear();
        CHECK(faults_of(rig, options).empty());
        CHECK(validate(rig, options).skipped.empty());
    }
}

TEST_CASE("vrm/bind finds binds that lead nowhere, or to another shape") {
    Asset rig = head();
    make_vrm(rig, 1);
    const int face = mesh_index(rig, "Head");
    set_vrm_expression(rig, {rig.meshes[face].targets[0].name, {{face, 0}, {mesh_index(rig, "Lashes"), 0}}});
    set_vrm_expression(rig, {"wink", {}});
    CHECK(faults_of(rig).empty());
    set_vrm_expression(rig, {"wink", {{face, 99}}});
    set_vrm_expression(rig, {"jawOpen", {{face, 0}}});
    set_vrm_expression(rig, {"cheekPuff", {}});
    CHECK(faults_of(rig) == "vrm/bind cheekPuff, vrm/bind jawOpen, vrm/bind wink");
}

TEST_CASE("a rig that was made for another profile gets one line") {
    Asset rig = fix(head(), {.adds_visemes = true}).asset;
    for (const StandardShape& shape : arkit_shapes()) remove_shape(rig, shape.name);
    const Validation validation = validate(rig);
    CHECK(faults_of(validation) == "names/missing");
    CHECK(contains(validation.findings[0].advice, "ValidateOptions::profile = visemes"));
}

TEST_CASE("a VRM is judged as an app plays it, and fix mends its expressions") {
    const ValidateOptions options{.profile = "perfect-sync"};
    for (const int version : {0, 1}) {
        CAPTURE(version);
        Asset sound = head();
        make_vrm(sound, version);
        sound = fix(sound, {options}).asset;
        const std::vector<VrmExpression> expressions = vrm_expressions(sound);
        const VrmExpression jaw = *std::ranges::find(expressions, "JawOpen", &VrmExpression::name);
        const auto check_mended = [&](const std::function<void(Asset&, VrmExpression&)>& damage,
                                      const char* words) {
            Asset rig = sound;
            VrmExpression damaged = jaw;
            damage(rig, damaged);
            set_vrm_expression(rig, damaged);
            CHECK(faults_of(rig, options) == "vrm/bind jawOpen");
            CHECK(contains(finding_of(validate(rig, options), "vrm/bind").message, words));
            CHECK(faults_of(fix(rig, {options}).asset, options) == "");
        };
        check_mended([](Asset&, VrmExpression& open) { open.binds.resize(1); }, "leaves out \"LowerTeeth\"");
        check_mended(
            [&](Asset&, VrmExpression& open) {
                for (VrmBind& bind : open.binds) bind.weight = version == 0 ? 0.01F : 100;
            },
            "counts from 0");
        check_mended(
            [](Asset& rig, VrmExpression& open) {
                open.binds[0].mesh = int(rig.meshes.size());
                rig.nodes.push_back({.mesh = open.binds[0].mesh});
                rig.meshes.push_back(rig.meshes[0]);
            },
            "nothing draws");

        Asset weak = sound;
        VrmExpression blink = *std::ranges::find(expressions, "EyeBlinkLeft", &VrmExpression::name);
        for (VrmBind& bind : blink.binds) bind.weight = 0.6F;
        set_vrm_expression(weak, blink);
        CHECK(faults_of(weak, options) == "eye/blink-gap eyeBlinkLeft");

        Asset prefixed = sound;
        prefixed.kept.replace(prefixed.kept.find("JawOpen"), 0, "BlendShape.");
        CHECK(faults_of(prefixed, options) == "vrm/name jawOpen");
        CHECK(faults_of(fix(prefixed, {options}).asset, options) == "");
    }
}

TEST_CASE("a presetName says what an expression is, whatever its name") {
    Asset rig = head();
    make_vrm(rig, 0);
    rename_shapes(rig, {{"eyeBlinkLeft", "Fcl_1"}});
    set_vrm_expression(rig, {"wink", {{mesh_index(rig, "Head"), 0}, {mesh_index(rig, "Lashes"), 0}}});
    CHECK(faults_of(rig) == "names/missing eyeBlinkLeft");
    rig.kept.replace(rig.kept.find("unknown"), 7, "blink_l");
    CHECK(faults_of(rig) == "");
}
