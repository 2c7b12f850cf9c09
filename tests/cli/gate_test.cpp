// One specification, and one report that says whether a delivery meets it.
#include <doctest/doctest.h>

#include <algorithm>

#include "base/core/json.hpp"
#include "morphkit/io.hpp"
#include "support/faces.hpp"
#include "support/workspace.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

std::set<std::string> errors_in(const Json& report) {
    std::set<std::string> rules;
    for (const Json& finding : report["findings"])
        if (finding["severity"] == "error") rules.insert(finding["rule"].get<std::string>());
    return rules;
}

void flip_uvs(Asset& rig) {
    for (Mesh& mesh : rig.meshes)
        for (VertexSet& set : mesh.vertex_sets)
            for (Attribute& attribute : set.attributes)
                for (std::size_t i = 1; attribute.semantic == "TEXCOORD_0" && i < attribute.values.size();
                     i += 2)
                    attribute.values[i] = 1 - attribute.values[i];
}

void rename_head_joint(Asset& rig) {
    std::ranges::find(rig.nodes, "HeadJoint", &Node::name)->name = "Skull";
}

void skin_teeth_to_root(Asset& rig) {
    for (VertexSet& set : rig.meshes[mesh_index(rig, "LowerTeeth")].vertex_sets)
        std::ranges::fill(set.joints, 0);
}

} // namespace

TEST_CASE("a faulty delivery and its corrected second version go through one specification") {
    const Workspace work;
    Asset approved = head();
    add_to_shape(approved, "earWiggle", "browInnerUp");
    add_to_shape(approved, "earWiggle", "cheekPuff");
    write_asset(approved, work / "approved.glb");
    work.write("morphkit.toml", R"(version = 2
[validate]
profile = "studio"
like = "approved.glb"
like-topology = true
max-draw-calls = 20
require-file = ["{name}.txt"]
file-names = ["hero*"]
baseline = "known.json"
[profiles]
studio = ["arkit52", "earWiggle"]
)");
    // The studio lives with the weak blink, in every version.
    scale_shape(approved, "eyeBlinkLeft", 0.7F);
    write_asset(approved, work / "acme_v1/hero.glb");
    work.write("acme_v1/hero.txt", "licence");
    work.must("morphkit validate acme_v1 --write-baseline known.json");

    Asset faulty = approved;
    flip_uvs(faulty);
    rename_head_joint(faulty);
    skin_teeth_to_root(faulty);
    scale_shape(faulty, "earWiggle", 0);
    write_asset(faulty, work / "acme_v1/hero.glb");
    fs::rename(work / "acme_v1/hero.txt", work / "acme_v1/notes.txt");
    CHECK(errors_in(work.report("validate acme_v1")) ==
          std::set<std::string>{"delivery/missing", "delivery/name", "like/skeleton", "like/uvs",
                                "shape/dead", "skin/head-joint"});

    write_asset(approved, work / "acme_v2/hero.glb");
    work.write("acme_v2/hero.txt", "licence");
    CHECK(work.run("validate acme_v2 --fail-on warning").status == 0);
    CHECK(contains(work.run("validate acme_v2 --format json").out, "in_baseline"));
    CHECK(errors_in(work.report(
              "validate acme_v2 --max-draw-calls 1 --max-size 1KB --max-gpu 1KB --max-triangles 9")) ==
          std::set<std::string>{"budget/draw-calls", "budget/file", "budget/gpu", "budget/triangles"});
}

TEST_CASE("init writes settings that its rig meets and a heavier one does not") {
    const Workspace work;
    write_asset(with_second_head(head(), head(), 0.5F, " 2"), work / "twins.glb");
    work.must("morphkit init head.glb && morphkit validate head.glb");
    CHECK(errors_in(work.report("validate twins.glb")).contains("budget/triangles"));
    CHECK(work.run("init").status == 2);
}

TEST_CASE("diff fails on UVs, the skeleton and skin weights") {
    const Workspace work;
    for (const auto change : {flip_uvs, rename_head_joint, skin_teeth_to_root}) {
        Asset rig = head();
        change(rig);
        write_asset(rig, work / "changed.glb");
        CHECK(work.run("diff head.glb changed.glb --max-error 0.1").status == 1);
    }
    work.must("morphkit compress head.glb -o small.glb && morphkit diff head.glb small.glb --max-error 0.1");
}

TEST_CASE("a report names a shape as the file does, and keeps advice for the receiver apart") {
    const Workspace work;
    Asset rig = head();
    scale_shape(rig, "eyeBlinkLeft", 0.6F);
    rename_shapes(rig, {{"eyeBlinkLeft", "Eye_Blink_L"}});
    const Finding gap = finding_of(validate(rig), "eye/blink-gap");
    CHECK(contains(gap.message, "eyeBlinkLeft (\"Eye_Blink_L\")"));
    CHECK(!contains(gap.remedy, "morphkit"));
    CHECK(contains(gap.advice, "FixOptions::is_unsafe"));
}

TEST_CASE("one stray vertex is one finding, however many shapes hold it") {
    Asset rig = head();
    const Vec3 stray =
        std::ranges::max(rig.meshes[mesh_index(rig, "Head")].vertex_sets[0].positions, {}, &Vec3::z);
    for (const char* shape : {"jawOpen", "mouthLeft", "cheekPuff"})
        edit_shape(
            rig, shape,
            [&](Vec3 at, Vec3 delta) {
                return at == stray ? Vec3{0, 0, 0.04F} : delta;
            },
            "Head");
    const Validation verdict = validate(rig);
    CHECK(std::ranges::count(verdict.findings, "shape/spike", &Finding::rule) == 1);
    CHECK(finding_of(verdict, "shape/spike").other_shapes.size() == 2);
    CHECK(finding_of(verdict, "shape/spike").vertex.has_value());
}

TEST_CASE("weights that do not sum to one, and normals that face inward, are errors") {
    Asset rig = head();
    VertexSet& skin = rig.meshes[mesh_index(rig, "Head")].vertex_sets[0];
    for (Vec3& normal : skin.normals) normal = normal * -1.0F;
    CHECK(finding_of(validate(rig), "normals/surface").value.value() > 90);
    for (std::size_t slot = 0; slot < skin.influences; ++slot) skin.weights[slot] *= 0.9F;
    CHECK(finding_of(validate(rig), "skin/weight-sum").value.value() == doctest::Approx(10).epsilon(0.01));
}

TEST_CASE("the vrchat profile asks for visemes, a blink and the limits of a rank") {
    const Workspace work;
    CHECK(errors_in(work.report("validate head.glb --profile vrchat")).contains("names/missing"));
    work.must("morphkit fix head.glb --visemes -o speaking.glb");
    const std::set<std::string> errors = errors_in(work.report("validate speaking.glb --profile vrchat"));
    CHECK(errors.contains("budget/skinned-meshes"));
    CHECK(!errors.contains("names/missing"));
}

TEST_CASE("every one of Audio2Face's older curves drives a shape") {
    const Workspace work;
    std::string names =
        "time,eyesLookLeft,eyesLookRight,eyesLookUp,eyesLookDown,jawDrop,jawDropLipTowards,jawThrust,"
        "jawSlideLeft,"
        "jawSlideRight,mouthSlideLeft,mouthSlideRight,chinRaiser,lipPressor,pucker,funneler,lipSuck";
    for (const std::string stem :
         {"browLower", "innerBrowRaiser", "outerBrowRaiser", "eyesClose", "eyesUpperLidRaiser", "squint",
          "cheekRaiser", "cheekPuff", "noseWrinkler", "dimpler", "lipCornerPuller", "lipCornerDepressor",
          "lipStretcher", "upperLipRaiser", "lowerLipDepressor"})
        names += "," + stem + "L," + stem + "R";
    std::string weights;
    for (int curve = 0; curve < 46; ++curve) weights += ",0.25";
    work.write("take.csv", names + "\n0" + weights + "\n1" + weights + "\n");
    const Json clip = work.report("animate head.glb take.csv -o played.glb")["clips"][0];
    CHECK(clip["unused_curves"] == Json::array());
    CHECK(clip["undriven_shapes"] == Json{"mouthShrugUpper", "tongueOut"});
}

TEST_CASE("the teeth must follow the jaw under every open vowel") {
    const Workspace work;
    work.must("morphkit fix head.glb --visemes -o speaking.glb");
    Asset rig = read_asset(work / "speaking.glb").asset;
    CHECK(faults_of(rig, {.profile = "visemes"}) == "");
    scale_shape(rig, "viseme_O", 0, "LowerTeeth");
    CHECK(contains(faults_of(rig, {.profile = "visemes"}), "teeth/follow-jaw viseme_O"));
}
