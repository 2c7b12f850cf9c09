#include <doctest/doctest.h>

#include "draw/renderer.hpp"
#include "face/face.hpp"
#include "face/measure/gaps.hpp"
#include "face/propose/face_model.hpp"
#include "model/rig/shapes.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"
#include "support/retargeting.hpp"
#include "support/scans.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

const std::vector<std::string> few_shapes{"jawOpen", "mouthClose", "eye*", "mouthSmile*", "tongueOut"};

bool has_change(const Retargeted& made, std::string_view words) {
    return std::ranges::any_of(made.changes,
                               [&](const std::string& change) { return contains(change, words); });
}

/// The mean difference between a shape on the face and on the same places of the original.
double face_error_mm(const Asset& made, const Asset& truth, const char* shape) {
    const Face face = find_faces(made)[0];
    const FlatRig original = flatten(truth);
    const TriangleTree skin(original.positions, triangles_where(original.triangles, [&](std::uint32_t v) {
                                return v < original.parts[0].vertex_count;
                            }));
    const std::vector<Vec3> ours = deltas_of(made, shape), theirs = deltas_of(truth, shape);
    double sum = 0, count = 0;
    for (const std::uint32_t v : vertices_of(*face.anatomy, Tissue::skin))
        if (const auto hit = skin.closest(face.rig.positions[v], 0.0005F);
            hit && length(hit->point.in(theirs)) > 0.001F) {
            sum += 1000 * length(ours[v] - hit->point.in(theirs));
            ++count;
        }
    return sum / count;
}

/// The share of pixels that differ clearly between two heads at rest, seen from the front.
double changed_share(const Asset& before, const Asset& after) {
    const FaceFrame frame = find_faces(after)[0].anatomy->frame;
    const auto picture = [&](const Asset& asset) {
        const FlatRig rig = flatten(asset);
        return Renderer(rig)
            .draw(rig.positions, engine_paint(asset, rig),
                  {frame.to_world({0, -0.5F, 0}), 2 * frame.eye_distance}, 200, rig.normals)
            .rgba;
    };
    const Bytes a = picture(before), b = picture(after);
    double changed = 0;
    for (std::size_t i = 1; i < a.size(); i += 4) changed += std::abs(a[i] - b[i]) > 40 ? 4 : 0;
    return changed / static_cast<double>(a.size());
}

} // namespace

TEST_CASE("a scan of a head is opened and rigged as the head was" * doctest::skip(!has_face_model())) {
    for (const auto& [parameters, columns] :
         {std::pair(sample::HeadParameters{}, 360U), std::pair(other_proportions(), 140U)}) {
        const Asset truth = sample::make_head(parameters), scan = scanned(truth, columns);
        const Retargeted made = retarget(built_in_donor(), scan, {.complete = true});
        REQUIRE_MESSAGE(made.asset, made.reason);
        CHECK(made.added.size() == 52);
        for (const char* change :
             {"cut the lips", "lined", "teeth", "tongue", "left eyeball", "right eye open"})
            CHECK(has_change(made, change));
        const Validation verdict = validate(*made.asset);
        CHECK(faults_of(verdict) == "");
        CHECK(verdict.skipped.size() == validate(truth).skipped.size());
        CHECK(face_error_mm(*made.asset, truth, "jawOpen") < 2);
        CHECK(face_error_mm(*made.asset, truth, "mouthSmileLeft") < 1.2);
        CHECK(changed_share(scan, *made.asset) < 0.02);
        for (const Node& node : made.asset->nodes)
            if (node.mesh != none) CHECK(node.skin == 0);
        for (const Mesh& mesh : made.asset->meshes)
            CHECK(mesh.vertex_sets[0].joints.at(4 * (mesh.vertex_sets[0].positions.size() - 1)) == 1);
    }
}

TEST_CASE("a sealed head is refused unless its mesh may change" * doctest::skip(!has_face_model())) {
    const Asset scan = scanned(head(), 140);
    const Retargeted made = retarget(head(), scan);
    CHECK(!made.asset);
    CHECK_MESSAGE(contains(made.reason, "lips are one surface"), made.reason);
    const Retargeted brows = retarget(head(), scan, {.only = {"brow*"}});
    REQUIRE(brows.asset);
    CHECK(brows.asset->meshes[0].vertex_sets[0].positions == scan.meshes[0].vertex_sets[0].positions);
}

TEST_CASE("given landmarks place the cuts") {
    const Retargeted traced = retarget(
        head(), shuffled(without_uvs(bare(sample::make_head({.resolution = 0.8})))), {.only = {"jawOpen"}});
    const Retargeted made =
        retarget(head(), scanned(head(), 200),
                 {.only = few_shapes, .hints = {.landmarks = traced.landmarks}, .complete = true});
    REQUIRE_MESSAGE(made.asset, made.reason);
    for (const char* name : {"upperLip", "mouthLeft", "leftEyeUpper", "rightEyeLower"}) {
        const Vec3 off = made.landmarks.at(name) - traced.landmarks.at(name);
        CHECK_MESSAGE(std::hypot(off.x, off.y) < 0.002F, name);
    }
}

TEST_CASE("only what a head lacks is added") {
    Asset lacking = head();
    const auto completed = [&] {
        return retarget(head(), bare(lacking), {.only = few_shapes, .complete = true});
    };
    CHECK(completed().changes.empty());
    CHECK(bare(completed().asset.value()) == bare(lacking));
    remove_mesh(lacking, "Tongue");
    CHECK(completed().changes == std::vector<std::string>{"added a tongue"});
    for (const char* part : {"UpperTeeth", "LowerTeeth", "Eyes"}) remove_mesh(lacking, part);
    const Retargeted made = completed();
    REQUIRE_MESSAGE(made.asset, made.reason);
    CHECK(has_change(made, "teeth"));
    CHECK(has_change(made, "left eyeball"));
    CHECK(!has_change(made, "cut"));
    const std::string faults = faults_of(*made.asset);
    for (const char* family : {"eye/", "mouth/", "teeth/", "tongue/", "mesh/"})
        CHECK_MESSAGE(!contains(faults, family), faults);
}

TEST_CASE("a mouth with no teeth gets no tongueOut, and the report names the remedy") {
    Asset lacking = without_uvs(sample::make_head({.resolution = 0.8}));
    for (const char* part : {"UpperTeeth", "LowerTeeth", "Tongue"}) remove_mesh(lacking, part);
    const Retargeted made = retarget(head(), bare(lacking), {.only = few_shapes});
    CHECK(made.left_out == std::vector<std::string>{"tongueOut"});
    CHECK(std::ranges::count(made.notes, "retarget/no-teeth", &Note::code) == 1);
}

TEST_CASE("a mouth that rests open is found, and opens further") {
    const Asset gaping = frozen(without_uvs(sample::make_head({.resolution = 0.8})), {{"jawOpen", 0.35F}});
    const Retargeted made = retarget(head(), gaping, {.only = few_shapes, .complete = true});
    REQUIRE_MESSAGE(made.asset, made.reason);
    CHECK(made.changes.empty());
    CHECK(std::ranges::count(made.notes, "retarget/open-mouth", &Note::code) == 1);
    CHECK(made.landmarks.at("upperLip").y - made.landmarks.at("lowerLip").y ==
          doctest::Approx(0.009).epsilon(0.25).scale(0));
}

TEST_CASE("eyes that rest shut get no shapes" * doctest::skip(!has_face_model())) {
    const Asset asleep = scanned(frozen(head(), {{"eyeBlinkLeft", 1}, {"eyeBlinkRight", 1}}), 240);
    const Retargeted made =
        retarget(head(), asleep, {.only = few_shapes, .complete = true, .validation = std::nullopt});
    CHECK(contains(retarget(head(), asleep, {.only = few_shapes, .complete = true}).reason,
                   "nothing for eyeBlinkLeft"));
    REQUIRE_MESSAGE(made.asset, made.reason);
    CHECK(!has_change(made, "eye"));
    CHECK(made.left_out.size() == 14);
}

TEST_CASE("a later donor gives only what the first lacks, and gains scale shapes") {
    Asset first = head(), second = head();
    remove_shape(first, "tongueOut");
    scale_shape(second, "jawOpen", 0.5F);
    const Asset target = bare(sample::make_head(other_proportions()));
    const Asset plain = retarget(head(), target).asset.value();
    const Retargeted made =
        retarget_from(std::array{first, second}, target, {.gains = {{"mouthSmile*", 1.5F}}});
    REQUIRE(made.asset);
    CHECK(made.added.size() == 52);
    CHECK(made.replaced.empty());
    CHECK(travel_mm(*made.asset, "jawOpen", 0) == doctest::Approx(travel_mm(plain, "jawOpen", 0)));
    CHECK(travel_mm(*made.asset, "tongueOut", mesh_index(head(), "Tongue")) > 20);
    CHECK(travel_mm(*made.asset, "mouthSmileLeft", 0) ==
          doctest::Approx(1.5 * travel_mm(plain, "mouthSmileLeft", 0)));
    CHECK(faults_of(retarget(head(), target, {.gains = {{"jawOpen", 0.7F}}}).asset.value()) == "");
    CHECK_THROWS_AS(retarget(head(), target, {.gains = {{"jawOpne", 2}}}), Error);
}
