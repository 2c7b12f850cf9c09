#include <doctest/doctest.h>

#include <algorithm>

#include "base/geometry/bounds.hpp"
#include "base/geometry/islands.hpp"
#include "base/geometry/transform.hpp"
#include "face/landmarks.hpp"
#include "model/rig/face_shapes.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/shapes.hpp"
#include "support/assets.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"
#include "support/retargeting.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

const Asset& other_head() {
    static const Asset made = without_uvs(sample::make_head(other_proportions(0.8)));
    return made;
}

int mesh(std::string_view name) {
    return mesh_index(other_head(), name);
}

/// With its faults, for the test to judge.
Asset onto_other_head(const Asset& donor, RetargetOptions options) {
    options.validation.reset();
    const Retargeted made = retarget(donor, bare(other_head()), options);
    REQUIRE_MESSAGE(made.asset, made.reason);
    return made.asset.value();
}

bool has_fault(const Asset& asset, std::string_view fault) {
    return contains(faults_of(asset), fault);
}

void check_known_answer(const Asset& truth, RetargetMethod expected) {
    const Retargeted result = retarget(head(), bare(truth));
    REQUIRE_MESSAGE(result.asset, result.reason);
    CHECK(result.method == expected);
    CHECK(result.added.size() == 52);
    CHECK(shape_error_mm(*result.asset, truth) <= nearest_vertex_error_mm(head(), truth) / 2);
    CHECK(faults_of(*result.asset) == faults_of(truth));
    CHECK(bare(*result.asset) == bare(truth));
}

} // namespace

TEST_CASE("retarget errs at most half as much as a copy from the nearest vertex, and changes nothing else") {
    SUBCASE("other proportions") {
        check_known_answer(sample::make_head(other_proportions()), RetargetMethod::frames);
    }
    SUBCASE("shuffled vertices") {
        check_known_answer(shuffled(sample::make_head(other_proportions())), RetargetMethod::frames);
    }
    SUBCASE("another resolution") {
        check_known_answer(sample::make_head(other_proportions(1.3)), RetargetMethod::uv);
    }
    SUBCASE("another resolution and no UVs") {
        check_known_answer(shuffled(other_head()), RetargetMethod::fit);
    }
}

TEST_CASE("a face is found at any size and facing any way, in one mesh") {
    Asset truth = other_head();
    merge_meshes(truth);
    const Quat lying = axis_angle({1, 0, 0}, 90 / degrees_per_radian),
               turned = axis_angle({0, 1, 0}, 160 / degrees_per_radian);
    for (const Quat& rotation : {lying, turned}) {
        Asset placed = truth;
        place(placed, {.translation = {3, -1, 2}, .rotation = rotation, .scale = {10, 10, 10}});
        check_known_answer(placed, RetargetMethod::fit);
    }
}

TEST_CASE("six landmarks place a face that lies askew") {
    const Landmarks upright = retarget(head(), bare(other_head()), {.only = {"jawOpen"}}).landmarks;
    const Transform askew{.rotation = axis_angle({1, -1, 2}, 2.2)};
    Asset truth = other_head();
    place(truth, askew);
    RetargetOptions options;
    for (const char* name :
         {"leftEyeInner", "leftEyeOuter", "rightEyeInner", "rightEyeOuter", "upperLip", "lowerLip"})
        options.hints.landmarks[name] = transform_point(to_matrix(askew), upright.at(name));
    CHECK(shape_error_mm(retarget(head(), bare(truth), options).asset.value(), truth) <
          nearest_vertex_error_mm(head(), other_head()) / 2);
}

TEST_CASE("a head with a muzzle is placed upright by its landmarks, or by shapes that it has") {
    Landmarks landmarks = retarget(head(), bare(other_head()), {.only = {"jawOpen"}}).landmarks;
    const float eyes = 2 * landmarks.at("leftEyeUpper").x, top = landmarks.at("leftEyeLower").y - eyes / 8;
    const auto draw_out = [&](Vec3& at) { at.z += 1.2F * std::clamp(top - at.y, 0.0F, 0.6F * eyes); };
    Asset animal = other_head();
    for (Mesh& part : animal.meshes) std::ranges::for_each(part.vertex_sets[0].positions, draw_out);
    for (auto& entry : landmarks) draw_out(entry.second);
    landmarks.at("leftEyeUpper").z = landmarks.at("leftEyeLower").z;

    for (const Retargeted& result :
         {retarget(head(), bare(animal), {.hints = {.landmarks = landmarks}}), retarget(head(), animal)}) {
        REQUIRE_MESSAGE(result.asset, result.reason);
        for (const char* rule : {"eye/blink-gap", "mouth/open", "teeth/", "tongue/"})
            CHECK(!has_fault(*result.asset, rule));
    }
}

TEST_CASE("a face with hardly a nose is found by its eyeballs") {
    Asset flat = bare(other_head());
    const float lips_z = retarget(head(), flat, {.only = {"jawOpen"}}).landmarks.at("upperLip").z;
    for (Vec3& position : flat.meshes[mesh("Head")].vertex_sets[0].positions)
        if (position.y > 0.122F && position.z > lips_z - 0.012F)
            position.z -= 0.85F * (position.z - lips_z + 0.012F);
    CHECK(faults_of(retarget(head(), flat).asset.value()) == "");
}

TEST_CASE("a skin whose halves miss each other by a rounding error is one skin") {
    Asset cracked = bare(other_head());
    split_skin_halves(cracked);
    const VertexSet& set = cracked.meshes[mesh("Head")].vertex_sets[0];
    const Asset result = retarget(head(), cracked).asset.value();
    const std::vector<Vec3> blink = deltas_of(result, "eyeBlinkLeft");
    std::size_t strays = 0;
    for (std::size_t v = 0; v < set.positions.size(); ++v)
        strays += set.positions[v].y < 0.05F && blink[v] != Vec3{};
    CHECK(strays == 0);
    for (const char* name : {"mouthSmileLeft", "mouthSmileRight"})
        CHECK(travel_mm(result, name, mesh("Head")) ==
              doctest::Approx(travel_mm(other_head(), name, mesh("Head"))).epsilon(0.1));
}

TEST_CASE("seams stay shut to the last bit") {
    const FlatRig rig = flatten(onto_other_head(sample::make_head({.resolution = 0.6}), {}));
    std::vector<Seam> seams = find_seams(rig.positions, rig.triangles);
    // The lips meet as a seam does.
    const std::vector<Vec3> open = deltas_of(other_head(), "jawOpen");
    std::erase_if(seams, [&](const Seam& seam) {
        return open[seam.here[0]] != open[seam.there[0]] || open[seam.here[1]] != open[seam.there[1]];
    });
    REQUIRE(!seams.empty());
    for (const FlatShape& shape : rig.shapes)
        CHECK(std::ranges::all_of(seams, [&](const Seam& seam) {
            return delta_at(shape.deltas, seam.here[0]) == delta_at(shape.deltas, seam.there[0]);
        }));
}

TEST_CASE("the method delta copies the deltas, and the methods refuse heads that they do not suit") {
    const Asset wide = bare(sample::make_head({.width = 1.2}));
    CHECK(shape_error_mm(*retarget(head(), wide, {.method = RetargetMethod::delta}).asset, head()) < 1e-4);
    CHECK(
        contains(error_of([] { onto_other_head(head(), {.method = RetargetMethod::frames}); }), "topology"));
    CHECK(contains(error_of([] { onto_other_head(head(), {.method = RetargetMethod::uv}); }), "UV layout"));
}

TEST_CASE("meshes of one topology need not be faces") {
    Asset twice = bare(grid_asset({}));
    place(twice, {.scale = {2, 2, 2}});
    const Asset donor = grid_asset({"wave"});
    const std::vector<Vec3> ours = deltas_of(*retarget(donor, twice).asset, "wave"),
                            theirs = deltas_of(donor, "wave");
    for (std::size_t v = 0; v < ours.size(); ++v) CHECK(length(ours[v] - theirs[v] * 2) < 1e-5);
}

TEST_CASE("what has no face is refused, not ruined") {
    Asset faceless = bare(other_head());
    for (Vec3& position : faceless.meshes[mesh("Head")].vertex_sets[0].positions)
        position = Vec3{0, 0.15F, 0} + normalized(position - Vec3{0, 0.15F, 0}) * 0.12F;
    for (const Asset& asset : {faceless, grid_asset({}, 40)}) {
        const Retargeted result = retarget(head(), asset);
        CHECK(!result.asset);
        CHECK_MESSAGE(
            (contains(result.reason, "face") || contains(result.reason, "a fault that the donor lacks")),
            result.reason);
    }
}

TEST_CASE("blinks close and lips seal where the donor's fall short") {
    Asset donor = head();
    scale_shape(donor, "eyeBlinkLeft", 0.75F);
    scale_shape(donor, "mouthClose", 0.8F);
    CHECK(faults_of(onto_other_head(donor, {})) == "");
    const Asset plain = onto_other_head(donor, {.corrections = {.contact = false}});
    CHECK(has_fault(plain, "eye/blink-gap eyeBlinkLeft"));
    CHECK(has_fault(plain, "mouth/close"));
}

TEST_CASE("lids and lips stay in front of eyeballs and teeth that the donor's sink into") {
    Asset donor = head();
    const auto sunk = [](Vec3, Vec3 delta) { return Vec3{delta.x, delta.y, -0.6F * length(delta)}; };
    edit_shape(donor, "eyeBlinkLeft", sunk, "Head");
    edit_shape(
        donor, "mouthLeft",
        [](Vec3, Vec3 delta) {
            return Vec3{delta.x, delta.y, -1.4F * delta.x};
        },
        "Head");
    CHECK(!has_fault(onto_other_head(donor, {.corrections = {.contact = false}}), "intersection"));
    const Asset plain =
        onto_other_head(donor, {.corrections = {.contact = false, .eyes = false, .lips = false}});
    CHECK(has_fault(plain, "eye/intersection eyeBlinkLeft"));
    CHECK_MESSAGE(has_fault(plain, "mouth/intersection mouthLeft"), faults_of(plain));
}

TEST_CASE("teeth, tongue, eyeballs and lashes move even if the donor has none") {
    Asset donor = head();
    for (const char* part : {"*Teeth", "Eyes", "Lashes", "Brows"}) remove_mesh(donor, part);
    const Asset result = onto_other_head(donor, {});
    for (const auto& [shape, part] : {std::pair{"jawOpen", "LowerTeeth"},
                                      {"jawOpen", "Tongue"},
                                      {"tongueOut", "Tongue"},
                                      {"eyeLookInLeft", "Eyes"},
                                      {"eyeBlinkLeft", "Lashes"},
                                      {"browInnerUp", "Brows"}}) {
        const double share =
            travel_mm(result, shape, mesh(part)) / travel_mm(other_head(), shape, mesh(part));
        const std::string name = part;
        CHECK_MESSAGE(std::abs(share - 1) < 0.35, name, " moves by ", share);
    }
    CHECK(result.meshes[mesh("UpperTeeth")].targets.empty());
    CHECK(result.meshes[mesh("Hair")].targets.empty());

    const Asset plain = onto_other_head(
        donor, {.corrections = {.eyes = false, .jaw = false, .attachments = false, .normals = false}});
    for (const char* part : {"LowerTeeth", "Eyes", "Lashes"}) CHECK(plain.meshes[mesh(part)].targets.empty());
    CHECK(plain.meshes[mesh("Head")].vertex_sets[0].shapes[0].normals.empty());
    CHECK(!result.meshes[mesh("Head")].vertex_sets[0].shapes[0].normals.empty());
}

TEST_CASE("rows of teeth that are set high or low are still told apart") {
    for (const float rise : {-0.009F, 0.009F}) {
        Asset odd = bare(other_head());
        for (const char* part : {"UpperTeeth", "LowerTeeth", "Tongue"})
            for (Vec3& position : odd.meshes[mesh(part)].vertex_sets[0].positions) position.y += rise;
        const Asset result = retarget(head(), odd, {.only = {"jawOpen"}}).asset.value();
        CAPTURE(rise);
        CHECK(result.meshes[mesh("UpperTeeth")].targets.empty());
        const VertexSet& lower = result.meshes[mesh("LowerTeeth")].vertex_sets[0];
        CHECK(lower.shapes.at(0).vertices.size() == lower.positions.size());
    }
}

TEST_CASE("eyeballs that joints turn get no shapes") {
    Asset jointed = bare(other_head());
    jointed.meshes[mesh("Eyes")].name = "Eyes";
    for (const float side : {1.0F, -1.0F})
        add_joint(jointed, side > 0 ? "Left" : "Right", {0.033F * side, 0.158F, 0.07F}, "Eyes",
                  [&](Vec3 at) { return at.x * side > 0 ? 1.0F : 0.0F; });
    const Asset result = *retarget(head(), jointed, {.only = {"eyeLookDown*"}}).asset;
    CHECK(result.meshes[mesh("Eyes")].targets.empty());
    CHECK(travel_mm(result, "eyeLookDownLeft", mesh("Head")) > 1);
}

TEST_CASE("a tongue that is one surface with the gums comes out, and leaves the teeth") {
    Asset joined = bare(other_head());
    Mesh &teeth = joined.meshes[mesh("LowerTeeth")], &tongue = joined.meshes[mesh("Tongue")];
    const auto first = static_cast<std::uint32_t>(teeth.vertex_sets[0].positions.size());
    std::vector<Vec3> positions = teeth.vertex_sets[0].positions;
    positions.insert(positions.end(), tongue.vertex_sets[0].positions.begin(),
                     tongue.vertex_sets[0].positions.end());
    std::vector<std::uint32_t> triangles = triangles_of(teeth, 0);
    for (const std::uint32_t v : triangles_of(tongue, 0)) triangles.push_back(first + v);
    const auto rearmost = [&](std::ptrdiff_t from, std::ptrdiff_t to) {
        return static_cast<std::uint32_t>(
            std::ranges::min_element(positions.begin() + from, positions.begin() + to, {}, &Vec3::z) -
            positions.begin());
    };
    const std::uint32_t gum = rearmost(0, first), root = rearmost(first, std::ssize(positions));
    triangles.insert(triangles.end(), {gum, root, root > first ? root - 1 : root + 1});
    teeth = {.vertex_sets = {{.positions = positions}}, .primitives = {{.indices = triangles}}};
    for (Node& node : joined.nodes) {
        if (node.mesh == mesh("Tongue")) node.mesh = none;
        node.skin = none;
    }

    const Asset result = *retarget(head(), joined).asset;
    CHECK(faults_of(result) == "");
    const Mesh& made = result.meshes[mesh("LowerTeeth")];
    const auto out = std::ranges::find(made.targets, "tongueOut", &Target::name);
    REQUIRE(out != made.targets.end());
    const Shape& shape = made.vertex_sets[0].shapes[out - made.targets.begin()];
    CHECK(largest_delta(shape) > 0.015F);
    CHECK(largest_delta(entries_between(shape, 0, first)) < 0.001F);
}

TEST_CASE("known spellings become ARKit names, halves merge, and identities stay behind") {
    Asset donor = head();
    add_to_shape(donor, "browInnerUp_L", "browInnerUp", 0.5F);
    add_to_shape(donor, "browInnerUp_R", "browInnerUp", 0.5F);
    add_to_shape(donor, "identity001", "cheekPuff");
    add_to_shape(donor, "smirk", "mouthSmileLeft");
    remove_shape(donor, "browInnerUp");
    rename_shapes(donor, {{"eyeBlinkLeft", "eyeBlink_L"}});
    const Retargeted result = retarget(donor, bare(head()));
    CHECK(result.added.size() == 53);
    CHECK(result.added.back() == "smirk");
    CHECK(shape_error_mm(*result.asset, head()) < 0.05);
}

TEST_CASE("--missing fills the gaps of a rig and keeps its sculpts, and --shapes replaces") {
    Asset partial = other_head();
    remove_shape(partial, "mouthClose");
    scale_shape(partial, "cheekPuff", 0);
    scale_shape(partial, "jawOpen", 1.2F);
    rename_shapes(partial, {{"mouthSmileLeft", "mouthSmile_L"}});
    const Retargeted filled = retarget(head(), partial, {.missing_only = true});
    CHECK(filled.added == std::vector<std::string>{"mouthClose"});
    CHECK(filled.replaced == std::vector<std::string>{"cheekPuff"});
    CHECK(deltas_of(*filled.asset, "jawOpen") == deltas_of(partial, "jawOpen"));
    CHECK(!has_fault(*filled.asset, "mouth/close"));

    const Retargeted one = retarget(head(), partial, {.only = {"mouthSmileL*"}});
    CHECK(one.replaced == std::vector<std::string>{"mouthSmileLeft"});
    CHECK(deltas_of(*one.asset, "mouthSmile_L") != deltas_of(partial, "mouthSmile_L"));
    CHECK(contains(error_of([&] { retarget(head(), partial, {.only = {"jawOpn"}}); }), "\"jawOpen\""));
}

TEST_CASE("clips come along, and drive every mesh that has the shape") {
    Asset donor = head();
    const std::vector<Target>& targets = donor.meshes[mesh("Head")].targets;
    Channel channel{.node = static_cast<int>(std::ranges::find(donor.nodes, mesh("Head"), &Node::mesh) -
                                             donor.nodes.begin()),
                    .times = {0, 2},
                    .width = static_cast<std::uint32_t>(targets.size())};
    channel.values.resize(targets.size());
    for (const Target& target : targets) channel.values.push_back(target.name == "jawOpen" ? 0.5F : 0);
    donor.clips.push_back({"Yawn", {channel}});
    const Asset result = onto_other_head(donor, {.only = {"jawOpen"}, .clips = true});
    REQUIRE(result.clips.size() == 1);
    CHECK(result.clips[0].channels.size() == 3);
    for (const Channel& each : result.clips[0].channels) CHECK(each.values == std::vector{0.0F, 0.5F});
}

TEST_CASE("attach makes an accessory ride, in the rig's file or its own") {
    Asset dressed = head(), rig = head(), alone = bare(head());
    remove_shape(dressed, "*", "Brows");
    remove_mesh(rig, "Brows");
    for (Node& node : alone.nodes)
        if (node.mesh != mesh("Brows")) node.mesh = node.skin = none;
    const double sculpted = travel_mm(head(), "browInnerUp", mesh("Brows"));
    const Asset inside = *attach(dressed, dressed).asset;
    for (const Asset& result : {inside, *attach(rig, alone).asset})
        CHECK(travel_mm(result, "browInnerUp", mesh("Brows")) == doctest::Approx(sculpted).epsilon(0.1));
    CHECK(inside.meshes[mesh("Head")] == dressed.meshes[mesh("Head")]);
    place(alone, {.translation = {0, 1, 0}});
    CHECK(!attach(rig, alone).asset);
}

TEST_CASE("an identity reshapes the skin, and carries eyeballs and teeth rigidly") {
    Asset donor = head();
    for (Mesh& each : donor.meshes) {
        std::vector<Vec3> deltas;
        for (const Vec3 position : each.vertex_sets[0].positions) deltas.push_back({0.2F * position.x, 0, 0});
        each.targets.push_back({"identity000"});
        each.vertex_sets[0].shapes.push_back(sparse_shape(deltas));
    }
    const Asset made = make_identity(donor, {{"identity000", 0.5}});
    const auto width = [&](const Asset& asset, const char* part) {
        return bounds_of(asset.meshes[mesh(part)].vertex_sets[0].positions).size().x;
    };
    CHECK(width(made, "Head") == doctest::Approx(1.1 * width(donor, "Head")).epsilon(1e-4));
    CHECK(width(made, "UpperTeeth") == doctest::Approx(width(donor, "UpperTeeth")).epsilon(1e-4));
    CHECK(width(made, "Eyes") - width(donor, "Eyes") == doctest::Approx(0.0063).scale(0).epsilon(0.05));
    CHECK(faults_of(*retarget(donor, made).asset) == "");
}

TEST_CASE("landmarks that were written change nothing, and one that is moved is obeyed") {
    const RetargetOptions options{.only = {"mouthSmileLeft"}};
    const Retargeted found = retarget(head(), bare(other_head()), options);
    RetargetOptions given = options;
    given.hints.landmarks = found.landmarks;
    CHECK(given.hints.landmarks.size() == 14);
    CHECK(onto_other_head(head(), given) == *found.asset);
    given.hints.landmarks["mouthLeft"].x -= 0.005F;
    const Retargeted moved = retarget(head(), bare(other_head()), given);
    CHECK(moved.landmarks.at("mouthLeft").x ==
          doctest::Approx(given.hints.landmarks["mouthLeft"].x).scale(0).epsilon(0.02));
    CHECK(shape_error_mm(*moved.asset, *found.asset) > 0.02);
}
